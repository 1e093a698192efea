const url = new URL("../openapi.json", document.currentScript.src).href;
SwaggerUIBundle({ url, dom_id: "#contract", validatorUrl: null, deepLinking: true });
