// A stand-in for OGS on loopback, over TLS.
// Each line of stdin is [NAME, ARGUMENT...] for a function of `controls`, and is answered by one
// line. OGS's server is not public, so this follows the source of its client.
const crypto = require('crypto'), fs = require('fs'), https = require('https')
const readline = require('readline')
const {computeAverageMoveTime, fromNpm} = require('./ogs_goban.js')
const {Referee} = require('./ogs_referee.js')

const USERS = [['alice', 25.2], ['bob', 26.5], ['carol', 31.2]].map(
  ([username, rank], index) => ({id: 101 + index, username, rank, ranking: rank}))
const userNamed = name => USERS.find(user => user.username === name)
const token = () => crypto.randomBytes(12).toString('hex')
const sockets = new (fromNpm('ws').WebSocketServer)({noServer: true})
// One of each shape of message, in either direction, for the check of their types.
const shapes = {received: new Map(), sent: new Map()}
let server, games = {}, challenges, matches, sessions, tokens, faults, log, lastId

const now = () => Date.now() + (faults.skew ?? 0)

function noteShape(direction, name, data) {
  const shape = JSON.stringify(data, (key, value) => Array.isArray(value) ? value.slice(0, 1)
    : typeof value === 'number' ? 0 : /^(uuid|jwt|move|stones|body)$/.test(key) ? typeof value
      : value)

  shapes[direction].set(name.replace(/\d+/, '') + shape, [name, structuredClone(data)])
}

function send(socket, name, data) {
  if (!/gamedata$/.test(name)) noteShape('sent', name, data) // real ones have undeclared fields
  if (!socket.isSilent) socket.send(JSON.stringify([name, data]))
}

function tell(wants, name, data) {
  for (const socket of sockets.clients) if (wants(socket)) send(socket, name, data)
}

const tellUser = (id, name, data) => tell(socket => socket.user?.id === id, name, data)
const tellSeekers = message => tell(socket => socket.seeks, 'seekgraph/global', [message])

function tellPlayers(game) {
  for (const {id} of Object.values(game.data.players)) tellUser(id, 'active_game', game.listEntry())
}

function startGame(config) {
  const game_id = config.game_id ?? ++lastId
  const emit = (name, data) => tell(socket => socket.games.has(game_id),
                                    `game/${game_id}/${name}`, data)
  const game = games[game_id] = new Referee({game_name: 'A game', ...config, game_id}, emit, now)

  emit('gamedata', game.data)
  tellPlayers(game)
  return game_id
}

function seekEntry({id, game_id, challenger, challenger_color, game}) {
  const {name, ranked, handicap, rules, width, height, time_control_parameters} = game

  return {
    challenge_id: id, user_id: challenger.id, username: challenger.username, game_id, name,
    ranking: challenger.ranking, professional: false, min_rank: -1000, max_rank: 1000, ranked,
    handicap, komi: game.komi ?? null, rules, width, height, challenger_color,
    disable_analysis: true, time_control: game.time_control, rengo: false, rengo_nominees: [],
    time_control_parameters: {...time_control_parameters, time_control: undefined},
    time_per_move: computeAverageMoveTime(time_control_parameters, width, height),
    rengo_black_team: [], rengo_white_team: [], rengo_participants: [], rengo_casual_mode: false,
    rengo_auto_start: false, invite_only: false, uuid: `challenge${id}`,
  }
}

function notifyChallenged({id, game_id, challenger, challenged, challenger_color, game}) {
  tellUser(challenged.id, 'notification', {
    ...game, id: `n${id}`, type: 'challenge', challenge_id: id, game_id, user: challenger,
    challenger_color, time_control: game.time_control_parameters,
  })
}

function addChallenge(challenger, challenged, {challenger_color, game}) {
  const challenge = {id: ++lastId, game_id: ++lastId, challenger, challenged, challenger_color,
                     game}

  for (const key of ['name', 'rules', 'ranked', 'width', 'height', 'handicap', 'komi_auto']) {
    if (!(key in game)) return [400, {[key]: ['This field is required.']}]
  }
  if (game.time_control !== game.time_control_parameters.time_control) return [400, {}]
  if (game.ranked && ![9, 13, 19].includes(game.width)) {
    return [400, {error: 'Ranked games must be 9x9, 13x13 or 19x19'}]
  }
  challenges[challenge.id] = challenge
  if (challenged) notifyChallenged(challenge)
  else tellSeekers(seekEntry(challenge))
  return [200, {status: 'ok', challenge: challenge.id, game: challenge.game_id}]
}

function removeChallenge({id, challenged}) {
  delete challenges[id]
  if (challenged) tellUser(challenged.id, 'notification', {id: `n${id}`, type: 'delete'})
  else tellSeekers({challenge_id: id, delete: true})
}

function acceptChallenge(user, challenge, isDirect) {
  if (!challenge || challenge.challenged !== (isDirect ? user : null)) {
    return [404, {detail: 'Not found.'}]
  }

  const {challenger, game, game_id} = challenge
  const [black, white] = challenge.challenger_color === 'white' ? [user, challenger]
    : [challenger, user]
  const {rules, ranked, width, height, komi, time_control_parameters: time_control} = game

  removeChallenge(challenge)
  startGame({game_id, players: {black, white}, rules, ranked, width, height, time_control,
             handicap: Math.max(game.handicap, 0), ...game.komi_auto === 'custom' && {komi}})
  return [200, {game: game_id}]
}

function declineChallenge(user, challenge) {
  if (!challenge) return [404, {detail: 'Not found.'}]
  removeChallenge(challenge)
  if (challenge.challenger !== user) {
    tellUser(challenge.challenger.id, 'notification',
             {id: token(), type: 'gameOfferRejected', game_id: challenge.game_id})
  }
  return [200, {}]
}

function uiConfig(user, csrf_token) {
  const user_jwt = token()

  tokens[user_jwt] = user
  return {csrf_token, user_jwt,
          user: user ? {...user, anonymous: false} : {id: -1, username: 'Guest', anonymous: true}}
}

const plays = (game, user) => Object.values(game.data.players).some(({id}) => id === user?.id)
const openGames = () => Object.values(games).filter(game => game.data.phase !== 'finished')

// Each gets the user, the body and the number in the path, and returns the status and the reply.
const ROUTES = {
  'GET ui/overview': user => [200, {
    active_games: openGames().filter(game => plays(game, user)).map(
      ({data}) => ({id: data.game_id, name: data.game_name, width: data.width,
                    height: data.height, ...data.players, json: data})),
  }],
  'GET me/challenges': user => [200, {
    results: Object.values(challenges).filter(
      each => each.challenger === user || each.challenged === user).map(each => ({
      ...each, game: {...each.game, id: each.game_id,
                      time_control_parameters: JSON.stringify(each.game.time_control_parameters)},
    })),
  }],
  'GET players': (user, query) => [200, {results: [userNamed(query.username)].filter(Boolean)}],
  'POST challenges': (user, body) => addChallenge(user, null, body),
  'POST players/N/challenge': (user, body, id) => addChallenge(user, USERS[id - 101], body),
  'POST challenges/N/accept': (user, body, id) => acceptChallenge(user, challenges[id], false),
  'POST me/challenges/N/accept': (user, body, id) => acceptChallenge(user, challenges[id], true),
  'DELETE me/challenges/N': (user, body, id) => declineChallenge(user, challenges[id]),
}

function route(user, method, path, body) {
  const handle = ROUTES[`${method} ${path.replace(/\d+/, 'N')}`]

  if (!handle) return [404, {detail: 'Not found.'}]
  if (!user) return [403, {detail: 'Authentication credentials were not provided.'}]
  return handle(user, body, path.match(/\d+/)?.[0])
}

// Sessions and forgery are checked as Django does it, which OGS's site is built on.
function answer({method, url, headers}, text, setCookie) {
  const {pathname, searchParams} = new URL(url, 'https://localhost')
  const cookies = Object.fromEntries((headers.cookie ?? '').split('; ').map(c => c.split('=')))
  const body = text ? JSON.parse(text) : Object.fromEntries(searchParams)
  const path = pathname.replace('/api/v1/', ''), user = sessions[cookies.sessionid]

  log.push([`${method} ${path}`, {...body, password: undefined}])
  if (faults.replies?.[path]) return faults.replies[path]
  if (path === 'ui/config') {
    return [200, uiConfig(user, cookies.csrftoken ?? setCookie('csrftoken'))]
  }
  if (path.startsWith('games/')) {
    return games[path.slice(6)] ? [200, {}] : [404, {detail: 'Not found.'}]
  }
  if (method !== 'GET' && (!cookies.csrftoken || headers['x-csrftoken'] !== cookies.csrftoken ||
                           !headers.referer?.startsWith(`https://${headers.host}/`))) {
    return [403, {detail: 'CSRF Failed'}]
  }
  if (pathname !== '/api/v0/login') return route(user, method, path, body)
  if (!userNamed(body.username) || body.password !== `${body.username}'s "sécret"`) {
    return [403, {error: 'Invalid username or password'}]
  }
  sessions[setCookie('sessionid')] = userNamed(body.username)
  return [200, uiConfig(userNamed(body.username), setCookie('csrftoken'))]
}

async function onRequest(request, response) {
  const pieces = []
  const setCookie = (name, value = token()) => {
    response.setHeader('Set-Cookie', [...response.getHeader('Set-Cookie') ?? [],
                                      `${name}=${value}; Max-Age=31449600; Path=/; Secure`])
    return value
  }

  try {
    for await (const piece of request) pieces.push(piece)
  } catch {
    return // its client has gone
  }

  const [status, reply] = answer(request, Buffer.concat(pieces).toString(), setCookie)

  if (faults.meanwhile && request.url.includes(faults.meanwhile.path)) {
    for (const [name, ...args] of faults.meanwhile.calls) controls[name](...args)
    delete faults.meanwhile
    await new Promise(resolve => setTimeout(resolve, 200))
  }
  response.writeHead(status, {'Content-Type': 'application/json'})
  response.end(typeof reply === 'string' ? reply : JSON.stringify(reply))
}

function findMatch({user}, wish) {
  const [{size, speed}] = wish.size_speed_options, width = parseInt(size)
  const rival = matches.find(other => other.user !== user &&
    other.wish.size_speed_options.some(option => option.size === size && option.speed === speed))

  if (!rival) {
    matches.push({user, wish})
    return tellUser(user.id, 'automatch/entry', wish)
  }
  matches = matches.filter(other => other !== rival)

  const game_id = startGame({
    players: {black: rival.user, white: user}, width, height: width, ranked: true,
    rules: wish.rules.value, time_control: {system: 'byoyomi', speed, main_time: 1200,
                                            period_time: 30, periods: 5, pause_on_weekends: false},
  })

  tellUser(rival.user.id, 'automatch/start', {uuid: rival.wish.uuid, game_id})
  tellUser(user.id, 'automatch/start', {uuid: wish.uuid, game_id})
}

const COMMANDS = {
  authenticate(socket, {jwt}) {
    const user = socket.user = tokens[jwt]

    if (!user) return undefined
    for (const game of openGames()) {
      if (plays(game, user)) send(socket, 'active_game', game.listEntry())
    }
    Object.values(challenges).filter(each => each.challenged === user).forEach(notifyChallenged)
    return {id: user.id, username: user.username}
  },
  'net/ping': (socket, {client}) => send(socket, 'net/pong', {client, server: now()}),
  'game/connect'(socket, {game_id, chat}) {
    const game = games[game_id]

    if (game?.data.private && !plays(game, socket.user)) {
      return send(socket, `game/${game_id}/error`, 'This is a protected game')
    }
    socket.games.add(game_id)
    if (game) send(socket, `game/${game_id}/gamedata`, game.data)
    for (const line of game && chat ? game.chat : []) send(socket, `game/${game_id}/chat`, line)
  },
  'game/disconnect': (socket, {game_id}) => void socket.games.delete(game_id),
  'game/latency'() {},
  'challenge/keepalive'() {},
  'notification/delete'() {},
  'seek_graph/connect'(socket) {
    socket.seeks = true
    send(socket, 'seekgraph/global',
         Object.values(challenges).filter(each => !each.challenged).map(seekEntry))
  },
  'seek_graph/disconnect': socket => void (socket.seeks = false),
  'gamelist/query'(socket, {list, sort_by, where, from, limit}) {
    const results = openGames().map(game => game.listEntry()).filter(
      entry => !entry.private && (list === 'corr') === (entry.time_per_move > 3600))

    return {list, by: sort_by, size: results.length, where, from, limit,
            results: results.slice(from, from + limit)}
  },
  'automatch/find_match': findMatch,
  'automatch/cancel'({user}, {uuid}) {
    matches = matches.filter(({wish}) => wish.uuid !== uuid)
    tellUser(user.id, 'automatch/cancel', {uuid})
  },
}

// Throws a refusal.
function run(socket, command, data) {
  if (COMMANDS[command]) return COMMANDS[command](socket, data)

  const game = games[data.game_id]

  game[command === 'game/chat' ? 'say' : command.replace('game/', '')](socket.user, data)
  tellPlayers(game)
}

function onMessage(socket, text) {
  const [command, data, id] = JSON.parse(text)
  const fault = faults.once?.[command]
  let reply

  noteShape('received', command, data)
  log.push([command, data])
  delete faults.once?.[command]
  if (fault === 'cut before') return socket.terminate()
  if (fault === 'cut after') socket.isSilent = true
  try {
    if (fault === 'refuse') throw new Error('Refused for a test')
    reply = run(socket, command, data)
  } catch (error) {
    send(socket, `game/${data.game_id}/error`, error.message)
  }
  if (fault === 'cut after') socket.terminate()
  else if (id && !socket.isSilent) socket.send(JSON.stringify(reply ? [id, reply] : [id]))
}

function onUpgrade(request, stream, head) {
  log.push(['upgrade', {path: request.url}])
  stream.on('error', () => {})
  if (faults.upgrade) return stream.end(`HTTP/1.1 ${faults.upgrade}\r\nContent-Length: 0\r\n\r\n`)
  sockets.handleUpgrade(request, stream, head, socket => {
    socket.games = new Set()
    socket.on('message', text => onMessage(socket, text))
    socket.on('error', () => {})
  })
}

const controls = {
  // Returns a new port, which a Hoshi left from the last test cannot know.
  async reset() {
    controls.cut()
    server?.close() // which returns nothing in Debian 12's Node.js 18
    server?.closeAllConnections()
    server = https.createServer({}, onRequest).on('upgrade', onUpgrade)
    games = {}, challenges = {}, sessions = {}, tokens = {}, faults = {}
    matches = [], log = [], lastId = 5000
    await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
    return server.address().port
  },
  start: (black, white, config) => startGame(
    {...config, ...black && {players: {black: userNamed(black), white: userNamed(white)}}}),
  send: (name, command, data) => run({user: userNamed(name)}, command, data),
  request: (name, method, path, body) => route(userNamed(name), method, path, body),
  game: id => ({...games[id].data, board: games[id].engine.board, chat: games[id].chat}),
  challenges: () => Object.values(challenges),
  log: () => log,
  shapes: () => ({received: [...shapes.received.values()], sent: [...shapes.sent.values()]}),

  // `once` maps a command to "cut before", "cut after" or "refuse". `replies` maps a path to its
  // status and body. `upgrade` is a status line for WebSockets. `skew` adds ms to the time.
  // `meanwhile` has `calls` of these controls, whose news overtakes the next reply to its `path`.
  faults: given => void Object.assign(faults, given),
  amend: (id, fields) => void Object.assign(games[id].data, fields), // behind the referee
  cut: () => sockets.clients.forEach(socket => socket.terminate()),
  silence: isSilent => sockets.clients.forEach(socket => socket.isSilent = isSilent),
  raw: text => sockets.clients.forEach(socket => socket.send(text)),
  certify: (key, cert) => server.setSecureContext({key: fs.readFileSync(key),
                                                   cert: fs.readFileSync(cert)}),
  grant: (name, session) => void (sessions[session] = userNamed(name)), // an earlier login
  expire(what) {
    tokens = {}
    if (what === 'sessions') sessions = {}
  },
}

const print = value => process.stdout.write(JSON.stringify(value) + '\n')

console.log = console.error // the library talks
setInterval(() => openGames().forEach(game => game.checkTime()), 50)
readline.createInterface(process.stdin).on('close', process.exit).on('line', async line => {
  const [name, ...args] = JSON.parse(line)

  try {
    print({value: await controls[name](...args) ?? null})
  } catch (error) {
    print({error: error.stack})
  }
})
