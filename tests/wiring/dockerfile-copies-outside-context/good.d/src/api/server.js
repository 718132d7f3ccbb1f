const { greeting } = require("../shared/text.js");
require("node:http")
  .createServer((_, res) => res.end(greeting))
  .listen(80);
