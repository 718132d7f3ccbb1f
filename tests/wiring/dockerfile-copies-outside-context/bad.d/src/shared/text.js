exports.greeting = "ok";
