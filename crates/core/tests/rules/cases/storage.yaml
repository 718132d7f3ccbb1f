mount-volume-undefined:
  - error: { container.volumeMounts: [{ volumeName: data, mountPath: /data }] }
    near: { template.volumes: [{ name: data }] }
    fixes: [Add the scratch volume data]
  - error: { template.volumes: [{ name: files }], container.volumeMounts: [{ volumeName: data, mountPath: /data }] }
    near: { template.volumes.1.name: data }
    fixes: [Use files, Add the scratch volume data]

mount-path-shape:
  - error:
      template.volumes: [{ name: data }]
      container.volumeMounts: [{ volumeName: data, mountPath: / }]
    near: { container.volumeMounts.0.mountPath: /data }
  - error:
      template.volumes: [{ name: data }]
      container.volumeMounts: [{ volumeName: data, mountPath: /data }]
      container.volumeMounts.0.mountPath: "/data:ro"
    near: { container.volumeMounts.0.mountPath: /data }
  - warning:
      template.volumes: [{ name: data }]
      container.volumeMounts: [{ volumeName: data, mountPath: /data }]
      container.volumeMounts.0.mountPath: ./data
    near: { container.volumeMounts.0.mountPath: /data }
    fixes: [Use /data]
  - warning:
      template.volumes: [{ name: data }]
      container.volumeMounts: [{ volumeName: data, mountPath: /data }]
      container.volumeMounts.1: { volumeName: data, mountPath: /data }
    near: { container.volumeMounts.1.mountPath: /data/more }

sub-path-absolute:
  - warning:
      template.volumes: [{ name: data }]
      container.volumeMounts: [{ volumeName: data, mountPath: /data }]
      container.volumeMounts.0.subPath: /logs
    near: { container.volumeMounts.0.subPath: logs/a }
    fixes: [Remove the slash!]

secret-file-path-absolute:
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      template.volumes: [{ name: files, storageType: Secret, secrets: [{ secretRef: db, path: /db }] }]
    near: { template.volumes.0.secrets.0.path: db }
    fixes: [Remove the slash!]

volume-storage-name:
  - error: { template.volumes: [{ name: data, storageType: AzureFile }] }
    near: { template.volumes.0.storageType: EmptyDir }
  - error: { template.volumes: [{ name: data, storageType: AzureFile, storageName: files }] }
    near: { environment: { name: cae-shared, existing: true } }
  - error:
      network: {}
      environment.storages.files.nfsAzureFile: { server: st.file.core.windows.net, shareName: /st/files }
      template.volumes: [{ name: data, storageType: AzureFile, storageName: files }]
    near: { template.volumes.0.storageType: NfsAzureFile }
    fixes: [Use NfsAzureFile!]

volume-type-forgotten:
  - warning:
      environment: { name: cae-shared, existing: true }
      template.volumes: [{ name: data, storageName: files }]
    near: { template.volumes: [{ name: data, storageType: AzureFile, storageName: files }] }
    fixes: [Make it AzureFile]
  - warning:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      template.volumes: [{ name: files, secrets: [{ secretRef: db }] }]
    near: { template.volumes.0.storageType: Secret }
    fixes: [Make it Secret]

secret-volume-mounts-all:
  - note:
      inputs.key.secret: true
      configuration.secrets: [{ name: db, value: "${{ inputs.key }}" }]
      configuration.secrets.1: { name: other, value: "${{ inputs.key }}" }
      template.volumes: [{ name: files, storageType: Secret }]
    near: { template.volumes.0.secrets: [{ secretRef: db }] }

mount-options-ignored:
  - warning:
      environment: { name: cae-shared, existing: true }
      template.volumes: [{ name: data, storageType: NfsAzureFile, storageName: files, mountOptions: hard }]
    near: { template.volumes.0.storageType: AzureFile }
    fixes: [Remove them]

database-on-smb:
  - warning:
      environment: { name: cae-shared, existing: true }
      template.volumes: [{ name: data, storageType: AzureFile, storageName: files }]
      container.volumeMounts: [{ volumeName: data, mountPath: /var/lib/postgresql/data }]
    near: { template.volumes.0.mountOptions: "uid=999,gid=999" }
  - warning:
      environment: { name: cae-shared, existing: true }
      template.volumes: [{ name: data, storageType: AzureFile, storageName: files }]
      container.volumeMounts: [{ volumeName: data, mountPath: /data }]
      container.env: [{ name: DB, value: "sqlite:////data/shop" }]
    near: { container.env.0.value: "sqlite:////tmp/shop" }

nfs-needs-vnet:
  - error: { environment.storages.files.nfsAzureFile: { server: st.file.core.windows.net, shareName: /st/files } }
    near: { network: {} }
    fixes: [Add a network]

nfs-share-format:
  - warning:
      network: {}
      environment.storages.files.nfsAzureFile: { server: st.file.core.windows.net, shareName: /st/files }
      environment.storages.files.nfsAzureFile.shareName: files
    near: { environment.storages.files.nfsAzureFile: { server: st.file.core.windows.net, shareName: /st/files } }
    fixes: [Use /st/files]
