// The contract's viewer.

const NO_STREAMS =
  "A stream cannot be tried here, since this page shows an answer only once it has ended. " +
  "Use curl -N, or try GET /v1/games/{game_id}/log with wait.";

const withoutStreams = () => ({
  wrapComponents: {
    execute:
      (Execute, { React }) =>
      (props) =>
        props.path.endsWith("/stream")
          ? React.createElement("p", { className: "no-streams" }, NO_STREAMS)
          : React.createElement(Execute, props),
  },
});

const url = new URL("../openapi.json", document.currentScript.src).href;
SwaggerUIBundle({ url, dom_id: "#contract", validatorUrl: null, deepLinking: true, plugins: [withoutStreams] });
