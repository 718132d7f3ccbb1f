import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // A strict content policy refuses style sheets that are inlined as data.
  build: { assetsInlineLimit: 0 },
  // The development server would move the scripts away from their wasm and style sheets.
  optimizeDeps: { exclude: ["stowplan"] },
});
