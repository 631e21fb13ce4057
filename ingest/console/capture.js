// citetrace capture script. Paste it into the DevTools console on chatgpt.com
// to download your own conversations as one JSON file.
//
// It only reads, and talks only to the site of this tab. Your sign-in token
// stays in memory: it is neither saved nor printed. Custom instructions and
// memory text are removed from the file. The options are on the last line.
(async function capture({ recent, pauseSeconds }) {
  const TIMEOUT_SECONDS = 60;
  const MAX_RETRIES = 3;
  const FIRST_BACKOFF_SECONDS = 30;
  const MAX_WAIT_SECONDS = 300;
  const MAX_FAILURES_IN_A_ROW = 3;
  const LIST_PAGE_SIZE = 100;
  const TURNS_PER_PAGE = 20;

  const say = (text) => console.log(`citetrace: ${text}`);
  const warn = (text) => console.warn(`citetrace: ${text}`);

  let isIncomplete = false;

  function report(problem) {
    isIncomplete = true;
    warn(`${problem}.`);
  }

  // ---- Requests ----

  // Halt is a failure that every further request would meet too.
  class Halt extends Error {}

  const headers = { Accept: "application/json" };
  let nextRequestAt = 0;
  let halt = null;

  // After a halt no request is sent, whichever caller caught it.
  function stop(reason) {
    halt = new Halt(reason);
    return halt;
  }

  const holdRequests = (seconds) => {
    nextRequestAt = Math.max(nextRequestAt, Date.now() + seconds * 1000);
  };

  async function waitForTurn() {
    while (!halt && Date.now() < nextRequestAt) {
      const nap = Math.min(nextRequestAt - Date.now(), 250);
      await new Promise((wake) => setTimeout(wake, nap));
    }
    if (halt) throw halt;
  }

  async function send(path) {
    await waitForTurn();
    try {
      const response = await fetch(path, {
        headers,
        mode: "same-origin",
        redirect: "error",
        cache: "no-store",
        signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
      });
      return { response, text: await response.text() };
    } catch {
      throw new Error("the request got no answer; check your connection");
    } finally {
      holdRequests(pauseSeconds);
    }
  }

  // Retry-After is a number of seconds or a date on the server's clock.
  function secondsToWait(response, retries) {
    const value = response.headers.get("Retry-After") ?? "";
    if (/^\d+$/.test(value)) return Number(value);
    const now = Date.parse(response.headers.get("Date")) || Date.now();
    const seconds = Math.ceil((Date.parse(value) - now) / 1000);
    return Number.isNaN(seconds) ? FIRST_BACKOFF_SECONDS * 2 ** retries : Math.max(seconds, 0);
  }

  // Errors never quote a body, because the session's body holds the token.
  async function getJSON(path, retries = 0) {
    const { response, text } = await send(path);
    if (response.status === 429) {
      const seconds = secondsToWait(response, retries);
      if (retries === MAX_RETRIES || seconds > MAX_WAIT_SECONDS) {
        throw stop("ChatGPT is limiting requests (HTTP 429); try later, with a longer --pause");
      }
      say(`ChatGPT is limiting requests; waiting ${seconds} s.`);
      holdRequests(seconds);
      return getJSON(path, retries + 1);
    }
    if (response.status === 401) throw stop("your sign-in has expired; reload the page");
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    try {
      return JSON.parse(text) ?? {};
    } catch {
      throw new Error("the answer is not JSON; reload the page");
    }
  }

  async function authorize() {
    const session = await getJSON("/api/auth/session").catch((error) => {
      if (error instanceof Halt) throw error;
      throw new Error(`no session (${error.message}); run this on chatgpt.com, signed in`);
    });
    if (!session.accessToken) throw new Error("you are not signed in; sign in to chatgpt.com");
    headers.Authorization = `Bearer ${session.accessToken}`;
    if (session.account?.id) headers["ChatGPT-Account-Id"] = session.account.id;
  }

  // ---- Which conversations ----

  // The address is /c/ID, or /g/NAME/c/ID inside a project or a GPT.
  function openConversationID() {
    const id = location.pathname.match(/\/c\/([\w-]+)/)?.[1];
    if (!id) throw new Error("no conversation is open; open one, or use --recent N");
    return id;
  }

  async function recentConversationIDs() {
    const ids = new Set();
    for (let offset = 0; ids.size < recent; ) {
      const limit = Math.min(recent, LIST_PAGE_SIZE);
      const known = ids.size;
      try {
        const { items } = await getJSON(`/backend-api/conversations?offset=${offset}&limit=${limit}&order=updated`);
        if (!Array.isArray(items)) throw new Error("it has an unknown shape");
        items.forEach((item) => ids.add(item.id));
        offset += items.length;
      } catch (error) {
        if (error instanceof Halt) throw error;
        report(`the list of conversations broke off after ${known}: ${error.message}`);
      }
      if (ids.size === known) break;
    }
    return [...ids].slice(0, recent);
  }

  // ---- One conversation ----

  // The tree holds every branch, so it comes first; the paged endpoint holds
  // the current branch only.
  async function fetchConversation(id) {
    const path = `/backend-api/conversation/${encodeURIComponent(id)}`;
    try {
      const tree = await getJSON(`${path}?include_visually_hidden_messages=true&include_widget_state=true`);
      if (tree.mapping) return tree;
    } catch (error) {
      if (error instanceof Halt) throw error;
    }
    const paged = await fetchPages(id);
    say(`conversation ${id} came in pages, without its other branches.`);
    return paged;
  }

  async function getPage(path, query) {
    const page = await getJSON(`${path}?${new URLSearchParams({ ...query, num_turns: TURNS_PER_PAGE })}`);
    if (!Array.isArray(page.messages)) throw new Error("the answer has an unknown shape");
    return page;
  }

  // When an older page fails, has_previous_page stays true, which tells the
  // loader that the history is cut.
  async function fetchPages(id) {
    const path = `/backend-api/conversations/${encodeURIComponent(id)}`;
    const conversation = await getPage(path, { include_has_versions: true });
    const seen = new Set(conversation.messages.map((message) => message.id));
    try {
      while (conversation.page_info?.has_previous_page) {
        const before = conversation.page_info.start_cursor;
        const older = await getPage(`${path}/messages`, { before, include_has_versions: true });
        const fresh = older.messages.filter((message) => !seen.has(message.id));
        const { has_previous_page, start_cursor } = older.page_info ?? {};
        if (has_previous_page && fresh.length === 0) throw new Error("a page repeats itself");
        fresh.forEach((message) => seen.add(message.id));
        conversation.messages = fresh.concat(conversation.messages);
        Object.assign(conversation.page_info, { has_previous_page, start_cursor });
      }
    } catch (error) {
      report(`conversation ${id} lacks its oldest turns: ${error.message}`);
    }
    return conversation;
  }

  // ---- What the file leaves out ----

  const CONVERSATION_FIELDS = [
    "title", "create_time", "update_time", "current_node", "default_model_slug", "gizmo_id", "gizmo_type",
    "is_do_not_remember", "memory_scope", "async_status", "mapping", "messages", "page_info",
  ];
  const PRIVATE_FIELDS = ["user_context_message_data", "conversation_context_citation_metadata"];
  const MEMORY_TOOL = /^(bio|memory|personal_context|convo_search)\b/;
  const CHAT_ADDRESS = /^https:\/\/chatgpt\.com\/c\//;
  // Labels give the tree its shape and a personal source its kind.
  const LABEL_FIELD = /(^|_)(id|uuid|type|slug|status)$|^(attribution|matched_text|personal_sources)$/;

  const isPrivateMessage = (value) =>
    value.author?.role === "system" ||
    /_editable_context$/.test(value.content?.content_type) ||
    MEMORY_TOOL.test(value.recipient) ||
    MEMORY_TOOL.test(value.author?.name);

  const isPrivateCitation = (value) =>
    Boolean(value?.conversation_context_type) ||
    value?.attribution === "Past chat" ||
    CHAT_ADDRESS.test(value?.url) ||
    (Array.isArray(value?.items) && value.items.length > 0 && value.items.every(isPrivateCitation));

  // Equal texts get equal numbers, so distinct sources can still be counted.
  const numbers = new Map();

  function withoutText(value) {
    if (typeof value === "string" && !/^(\[removed \d+\])?$/.test(value)) {
      if (CHAT_ADDRESS.test(value)) return value.split(/[?#\s]/)[0]; // it marks a past chat as one
      if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
      return `[removed ${numbers.get(value)}]`;
    }
    if (Array.isArray(value)) return value.map(withoutText);
    if (value === null || typeof value !== "object") return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, LABEL_FIELD.test(key) ? inner : withoutText(inner)]),
    );
  }

  function withoutPrivateText(key, value) {
    if (value === null || typeof value !== "object") return value;
    if (PRIVATE_FIELDS.includes(key) || isPrivateCitation(value)) return withoutText(value);
    if (key === "personal_sources" && Array.isArray(value)) {
      return value.map((source) => (typeof source === "string" ? source : withoutText(source)));
    }
    if (!isPrivateMessage(value)) return value;
    return { ...value, content: withoutText(value.content), metadata: withoutText(value.metadata) };
  }

  function serialize(id, conversation) {
    const fields = CONVERSATION_FIELDS.map((field) => [field, conversation[field]]);
    return JSON.stringify({ conversation_id: id, ...Object.fromEntries(fields) }, withoutPrivateText);
  }

  // ---- The run ----

  const saved = [];

  async function collect(ids) {
    let failuresInARow = 0;
    for (const [index, id] of ids.entries()) {
      try {
        saved.push(serialize(id, await fetchConversation(id)));
        failuresInARow = 0;
        say(`fetched ${index + 1} of ${ids.length}.`);
      } catch (error) {
        if (error instanceof Halt) throw error;
        report(`conversation ${id} is missing: ${error.message}`);
        if (++failuresInARow === MAX_FAILURES_IN_A_ROW) {
          throw stop(`${failuresInARow} conversations failed in a row; reload the page`);
        }
      }
    }
  }

  function download() {
    const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "");
    const parts = saved.flatMap((json, index) => [index ? ",\n" : "[", json]);
    const link = document.createElement("a");
    link.download = `citetrace-chatgpt-${time}Z.json`;
    link.href = URL.createObjectURL(new Blob([...parts, "]\n"], { type: "application/json" }));
    link.click();
    return link.download;
  }

  let ids = [];
  window.citetraceStop = () => void stop("you asked for it");
  try {
    if (recent > 0) say("to stop early and keep what was fetched, enter citetraceStop()");
    else ids = [openConversationID()];
    await authorize();
    if (recent > 0) ids = await recentConversationIDs();
    await collect(ids);
  } catch (error) {
    report(`stopped: ${error.message}`);
  }
  delete window.citetraceStop;

  if (saved.length === 0) return warn("no conversation was saved.");
  const name = download();
  say(`saved ${saved.length} of ${ids.length} as ${name}. Next: citetrace check ${name}`);
  if (isIncomplete) warn("the file is incomplete; see above. Run the script again and load both files.");
})
