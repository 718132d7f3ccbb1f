import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import type { ChangeDetail, ExportDetail, Settings } from "stowplan/element";
import "stowplan/element";
import policy from "../policy.yaml?raw";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "stowplan-designer": Settings & {
        "onstowplan-change"?: (event: CustomEvent<ChangeDetail>) => void;
        "onstowplan-export"?: (event: CustomEvent<ExportDetail>) => void;
      };
    }
  }
}

function Portal() {
  const [definition, setDefinition] = useState<string>();
  const [status, setStatus] = useState("");
  return (
    <main>
      <h1>New service</h1>
      <stowplan-designer
        definition={definition}
        policy={policy}
        targets="terraform bicep"
        exportLabel="Open pull request"
        onstowplan-change={({ detail }) => setDefinition(detail.definition)}
        onstowplan-export={({ detail }) => setStatus(`Received ${detail.files.map(({ path }) => path).join(", ")}`)}
      />
      <output>{status}</output>
    </main>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Portal />
  </StrictMode>,
);
