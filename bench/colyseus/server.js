// A two-seat room with Colyseus's default transport and patch rate. It checks and stores nothing.
// As in Samedeal, a player's board is synced to that player, and scores to everyone.
import { Room, Server } from "@colyseus/core";
import { StateView, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const Pile = schema({ cards: t.array("string") }, "Pile");
const Seat = schema({ piles: t.array(Pile), seq: t.uint16() }, "Seat");
const State = schema({ seats: t.map(Seat).view(), scores: t.map("uint8") }, "State");

class Race extends Room {
  maxClients = 2;
  state = new State();

  onCreate() {
    this.onMessage("move", (client, [score, changes]) => {
      const seat = this.state.seats.get(client.sessionId);
      for (const [pile, keep, add] of changes) {
        const cards = seat.piles[pile].cards;
        while (cards.length > keep) cards.pop();
        for (const card of add) cards.push(card);
      }
      seat.seq += 1;
      if (score > this.state.scores.get(client.sessionId)) {
        this.state.scores.set(client.sessionId, score);
      }
    });
  }

  onJoin(client, { board }) {
    const seat = new Seat({ seq: 0 });
    for (const cards of board) {
      const pile = new Pile();
      pile.cards.push(...cards);
      seat.piles.push(pile);
    }
    this.state.seats.set(client.sessionId, seat);
    this.state.scores.set(client.sessionId, 0);
    client.view = new StateView();
    client.view.add(seat);
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("race", Race);
await server.listen(Number(process.argv[2]), "127.0.0.1", 4096);
