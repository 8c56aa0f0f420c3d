// A worker that keeps time for the page. A hidden tab's own timers may fire only once a minute.

onmessage = ({ data: intervalMs }) => setInterval(() => postMessage(null), intervalMs);
