// Glue for PeerJS and the QR encoder, for browser/webrtc.py. It is loaded only after Invite or Join.
import "peerjs/dist/peerjs.min.js";
import { renderSVG } from "uqr";

const SIGNALING_RETRY_MS = 2000;
const ATTEMPT_TIMEOUT_MS = 20000;
const FLUSH_DELAY_MS = 1500; // closing a connection discards the messages that are still buffered
const MAX_CONNECTION_COUNT = 16;
const QR_QUIET_ZONE = 4; // modules

// Registers `peerId` with the signaling server, and calls `emit(event, connectionId, text)` until `close`.
// A message that is not a string of at most `maxLength` characters is passed on as null.
function openTransport(serversJson, peerId, token, maxLength, emit) {
  const { peerServer, iceServers } = JSON.parse(serversJson);
  const connections = new Map();
  let connectionCount = 0;
  let pendingHostId = null;
  let isClosed = false;
  let peer;

  const report = (event, id = 0, text = null) => isClosed || emit(event, id, text);

  function addConnection(connection) {
    const id = ++connectionCount;
    connections.set(id, connection);
    const handleAttemptFailure = () => {
      if (connection.open || !connections.delete(id)) return;
      connection.close();
      report("attempt_failed", id);
    };
    const timer = setTimeout(handleAttemptFailure, ATTEMPT_TIMEOUT_MS);
    connection.on("iceStateChanged", (state) => state === "failed" && handleAttemptFailure());
    connection.on("open", () => {
      clearTimeout(timer);
      report("open", id);
    });
    connection.on("data", (data) => {
      report("message", id, typeof data === "string" && data.length <= maxLength ? data : null);
    });
    connection.on("close", () => connections.delete(id) && report("close", id));
  }

  function dial(hostId) {
    pendingHostId = peer.open ? null : hostId;
    if (peer.open) addConnection(peer.connect(hostId, { serialization: "raw", reliable: true }));
  }

  function createPeer() {
    peer = new peerjs.Peer(peerId, { ...peerServer, token, config: { iceServers } });
    peer.on("open", () => {
      report("signaling_open");
      if (pendingHostId) dial(pendingHostId);
    });
    peer.on("connection", (connection) => {
      if (connection.serialization === "raw" && connections.size < MAX_CONNECTION_COUNT) addConnection(connection);
      else connection.close();
    });
    peer.on("call", (call) => call.close());
    peer.on("error", ({ type }) => report("error", 0, type));
    peer.on("disconnected", () => {
      report("signaling_close");
      setTimeout(() => isClosed || (peer.destroyed ? createPeer() : peer.reconnect()), SIGNALING_RETRY_MS);
    });
  }

  createPeer();
  return {
    dial,
    send(id, text) {
      if (connections.get(id)?.open) connections.get(id).send(text);
    },
    disconnect(id) {
      const connection = connections.get(id);
      connections.delete(id);
      setTimeout(() => connection?.close(), FLUSH_DELAY_MS);
    },
    close() {
      isClosed = true;
      peer.disconnect();
      setTimeout(() => peer.destroy(), FLUSH_DELAY_MS);
    },
  };
}

const encodeQrCode = (text) => `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { border: QR_QUIET_ZONE }))}`;

arcade.webrtc = { openTransport, encodeQrCode };
