// The peer's speed: boardgame.io refereeing 32 two-player games of plain Crazy Eights at once, each move pushed to both seats.
// `make bench` runs it. By hand, run `npm install` here, then:
//   node bench.js memory | file | postgres URL
// It starts its own server on loopback, prints one line of JSON and stops within a minute.
const { spawn } = require('child_process');
const fs = require('fs');
const os = require('os');
const WebSocket = require('ws');

const [kind, url] = process.argv.slice(2);
const PORT = 18100, TABLES = 32, WARM_MS = 2000, RUN_MS = 5000;
const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
const folder = fs.mkdtempSync(`${os.tmpdir()}/peer-`);
const server = spawn('node', [`${__dirname}/server.js`, kind, PORT, url || folder], { env: { ...process.env, NODE_ENV: 'production' } });
process.on('exit', () => { server.kill('SIGKILL'); fs.rmSync(folder, { recursive: true, force: true, maxRetries: 9 }); });
setTimeout(() => { console.error('timed out'); process.exit(1); }, 60e3);

const post = (path, body) => fetch(`http://127.0.0.1:${PORT}/games/c8${path}`, {
  method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body),
}).then(response => response.json());

async function createMatch() {
  const { matchID: id } = await post('/create', { numPlayers: 2 });
  const credentials = [];
  for (const playerID of '01') credentials.push((await post(`/${id}/join`, { playerID, playerName: playerID })).playerCredentials);
  return { id, credentials };
}

// Just enough of socket.io to keep the client cheap.
const connect = () => new Promise(ready => {
  const socket = new WebSocket(`ws://127.0.0.1:${PORT}/socket.io/?EIO=4&transport=websocket`, { perMessageDeflate: false });
  let waiting = null;
  const seat = {
    emit: (...args) => socket.send(`42/c8,${JSON.stringify(args)}`),
    next: (event, wanted = () => true) => new Promise(resolve => { waiting = { event, wanted, resolve }; }),
  };
  socket.on('error', () => {}).on('message', data => {
    const text = data.toString();
    if (text[0] === '0') return socket.send('40/c8,');
    if (text === '2') return socket.send('3');
    if (text.startsWith('40')) return ready(seat);
    const [event, id, payload] = JSON.parse(text.slice(6));
    if (event !== 'sync' && event !== 'update') return;
    seat.state = event === 'sync' ? payload.state : payload;
    if (waiting?.event === event && waiting.wanted(id, seat.state)) waiting.resolve();
  });
});

let latencies = [];

async function playTable(matches) {
  const seats = [await connect(), await connect()];
  for (;;) {
    const { id, credentials } = matches.pop() || await createMatch();
    for (const p of [0, 1]) {
      const synced = seats[p].next('sync');
      seats[p].emit('sync', id, `${p}`, credentials[p], 2);
      await synced;
    }
    while (!seats[0].state.ctx.gameover) {
      const p = +seats[0].state.ctx.currentPlayer;
      const { G, _stateID } = seats[p].state;
      const card = G.hand.find(c => c[0] === '8' || c[1] === G.suit || c[0] === G.top[0]);
      const move = card ? { type: 'play', args: [card, card[1]] } : { type: 'draw', args: [] };
      const updates = seats.map(seat => seat.next('update', (match, state) => match === id && state._stateID > _stateID));
      const start = performance.now();
      seats[p].emit('update', { type: 'MAKE_MOVE', payload: { ...move, playerID: `${p}`, credentials: credentials[p] } }, _stateID, id, `${p}`);
      await updates[p];
      latencies.push(performance.now() - start);
      await updates[1 - p];
    }
  }
}

(async () => {
  await new Promise(ready => server.stdout.on('data', data => /READY/.test(data) && ready()));
  const matches = [];
  const wanted = kind === 'memory' ? 600 : 150;
  await Promise.all([...Array(16)].map(async () => { while (matches.length < wanted) matches.push(await createMatch()); }));
  for (let i = 0; i < TABLES; i++) playTable(matches);
  await sleep(WARM_MS);
  latencies = [];
  await sleep(RUN_MS);
  latencies.sort((a, b) => a - b);
  const at = share => +latencies[Math.floor(latencies.length * share)].toFixed(1);
  console.log(JSON.stringify({ kind, moves_per_s: Math.round(latencies.length / RUN_MS * 1000), p50_ms: at(0.5), p99_ms: at(0.99) }));
  process.exit(0);
})();
