// Loaded into the process that is measured, to print its peak memory as it ends.
process.on('exit', () => console.log(JSON.stringify({ peakKb: process.resourceUsage().maxRSS })));
