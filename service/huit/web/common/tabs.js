// Talking to this browser's other tabs.

/** `onMessage` hears what the others say on this topic. It gives a function that tells them something. */
export function joinOtherTabs(topic, onMessage) {
  try {
    const channel = new BroadcastChannel(topic);
    channel.onmessage = ({ data }) => onMessage(data);
    return (message) => channel.postMessage(message);
  } catch {
    return () => {}; // Firefox has no channels where cookies are blocked
  }
}
