// `finish-build.sh` puts these at the top of the service worker.
declare const RELEASE: string;
declare const FILES: string[];
