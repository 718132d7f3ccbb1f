name: database
type: Microsoft.App/containerApps
location: westeurope
properties:
  environmentId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop
  template:
    containers:
      - name: app
        image: docker.io/library/postgres:17
        resources:
          cpu: 0.25
          memory: 0.5Gi
        volumeMounts:
          - volumeName: data
            mountPath: /var/lib/postgresql/data
    scale:
      minReplicas: 1
      maxReplicas: 1
    volumes:
      - name: data
        storageType: AzureFile
        storageName: shared
        mountOptions: "uid=999,gid=999,dir_mode=0700,file_mode=0600"
