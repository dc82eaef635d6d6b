/** One end of a connection that carries JSON-RPC messages, each as a line without its line break. */
export interface Peer {
  send(line: string): void;
  close(): Promise<void>;
}

export interface PeerEvents {
  onLine(line: string): void;
  /** The other end has gone. */
  onClose(): void;
}
