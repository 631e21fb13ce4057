-- The evidence: one turn and the rows that belong to it.
-- Column order follows the Fields methods in rows.go.
--
-- There are no keys or indexes: they slow loading by a third, and the loader
-- already writes each turn once. checks.sql states the invariants instead.
--
-- Compressing is the larger part of a load. Naming a column's method spares
-- DuckDB from trying them all; it could not compress prompts and answers anyway,
-- since FSST gives up on strings over 4 KiB. Pages, titles, snippets and claims
-- are left to its choice, which depends on how often a study repeats them.

create table records (
    record_id varchar not null using compression uncompressed,
    engine varchar not null using compression dictionary,
    account varchar not null using compression dictionary,
    conversation_id varchar using compression uncompressed,
    message_id varchar using compression uncompressed,
    prompt_id varchar using compression uncompressed,
    turn_number integer,
    asked_at timestamp,
    updated_at timestamp,
    prompt varchar using compression uncompressed,
    prompt_key varchar using compression uncompressed,
    answer varchar using compression uncompressed,
    reasoning varchar using compression uncompressed,
    model varchar using compression dictionary,
    requested_model varchar using compression dictionary,
    turn_use_case varchar using compression dictionary,
    status varchar not null using compression dictionary,
    ending varchar not null using compression dictionary,
    is_active_branch boolean,
    searched boolean,
    has_result_list boolean not null,
    parser_version integer not null
);
comment on table records is 'One row per turn: a prompt and one answer to it. Each regeneration is its own row. A bare search-engine response is a row with one search and no answer.';
comment on column records.record_id is 'Hash of the engine, the conversation id and the first visible answer id (the prompt id if there is no answer), so it is the same on every machine. Never NULL.';
comment on column records.engine is 'The assistant or search engine, such as chatgpt or searxng. Never NULL.';
comment on column records.account is 'Whose capture this is. A turn sent under two accounts keeps the name that sorts first. Never NULL: unassigned when none was given.';
comment on column records.conversation_id is 'The engine''s own conversation id. NULL when the format has none or the request was refused before it got one.';
comment on column records.message_id is 'Id of the first visible answer message, or a hash where the format has no ids. NULL when the turn has no answer, or its answer is known only from a later request. To tell answered turns, use answer.';
comment on column records.prompt_id is 'Id of the user message, or a hash where the format has no ids. NULL when the capture does not hold it.';
comment on column records.turn_number is 'Place of the turn on its branch of the conversation, from 1. NULL when the capture does not reach back to the start.';
comment on column records.asked_at is 'When the prompt was sent, in UTC. NULL when the capture has no time.';
comment on column records.updated_at is 'Last change of the conversation in the newest copy loaded, in UTC; it decides is_active_branch. NULL when no copy states one.';
comment on column records.prompt is 'What the user typed or said. NULL when the assistant spoke first, the prompt had no text, or it was not captured.';
comment on column records.prompt_key is 'Hash of the prompt without regard to case and spacing; joins to prompts and groups repeats. NULL when prompt is.';
comment on column records.answer is 'All visible assistant text. Citation markers are removed, entities appear by name and other widgets as a placeholder such as [products]. NULL when there is none.';
comment on column records.reasoning is 'The reasoning trace that the engine showed. NULL when it showed none.';
comment on column records.model is 'The model that answered. NULL when the capture does not say.';
comment on column records.requested_model is 'The model that was selected, often auto. NULL when the capture does not say.';
comment on column records.turn_use_case is 'ChatGPT''s own class for the turn, such as instant search or shopping. NULL when unknown: only live streams carry it.';
comment on column records.status is 'complete (ran to its end), partial (cut capture, or stopped by the user) or failed (refusal or error). Never NULL.';
comment on column records.ending is 'The reason behind status: finished, stopped, cut, refused or error. Never NULL.';
comment on column records.is_active_branch is 'False for an answer that an edit or regeneration replaced. NULL when the capture cannot tell.';
comment on column records.searched is 'True on any web call, result or web citation; false where the capture would have shown one. NULL where it cannot tell, as in a slim export.';
comment on column records.has_result_list is 'True when the capture holds a non-empty result list, which a citation rate needs. Never NULL.';
comment on column records.parser_version is 'Version of the parser that read the turn; a newer parser''s record replaces an older one''s. Never NULL.';

create table sources (
    record_id varchar not null using compression dictionary,
    page varchar not null,
    url varchar not null,
    host varchar using compression dictionary,
    domain varchar using compression dictionary,
    platform varchar using compression dictionary,
    title varchar,
    snippet varchar,
    published_at timestamp,
    result_source varchar using compression dictionary,
    other_result_sources varchar[],
    ref_type varchar using compression dictionary,
    rank integer,
    language varchar using compression dictionary,
    locale varchar using compression dictionary,
    is_fetched boolean not null,
    is_opened boolean not null,
    is_cited boolean,
    is_linked boolean not null
);
comment on table sources is 'One row per record and web page that the turn fetched, cited or linked.';
comment on column sources.record_id is 'The turn. Never NULL.';
comment on column sources.page is 'The address without scheme, fragment, www., trailing slash and tracking keys. Join on this, not on url. Never NULL.';
comment on column sources.url is 'The address as sent, less any credential in it; the longest spelling when there are several. Never NULL.';
comment on column sources.host is 'Host of the page, in lower case and without www. NULL when the engine hides it behind a redirect.';
comment on column sources.domain is 'Registrable domain of the host. NULL when host is.';
comment on column sources.platform is 'Reddit, YouTube, Wikipedia and the like, told by domain. NULL for other sites.';
comment on column sources.title is 'Page title as the engine gave it. NULL when it gave none.';
comment on column sources.snippet is 'The longest text of the page that the capture holds. NULL when it holds none.';
comment on column sources.published_at is 'Publication time that the engine gave, in UTC. NULL when it gave none.';
comment on column sources.result_source is 'First pipeline label on the page (bright, labrador, oxylabs, serp), or the upstream engine of a metasearch. NULL when unlabelled: ChatGPT sent labels only from about May to July 2026.';
comment on column sources.other_result_sources is 'Further labels on the same page. NULL when there are none.';
comment on column sources.ref_type is 'The channel that the page came through, such as search, news or reddit. NULL when not stated.';
comment on column sources.rank is 'Place, from 1, in the first result list that has the page. NULL when no list has it, or the list is a later page of results.';
comment on column sources.language is 'ISO 639-1 language, stated or detected, of a result from a search engine or a model''s own search tool. NULL for other results and where the text is too short to tell.';
comment on column sources.locale is 'Locale of the search that first listed the page. NULL when the capture does not show one.';
comment on column sources.is_fetched is 'True when the page reached the model: listed, opened or cited. Never NULL.';
comment on column sources.is_opened is 'True when the capture shows the model opening the page. Never NULL.';
comment on column sources.is_cited is 'True when the page is behind a citation marker of the visible answer. NULL when that cannot be known: a bare search, or an answer none of whose markers could be read.';
comment on column sources.is_linked is 'True when the answer shows the page as a link, card or embed that backs no claim. Never NULL.';

create table queries (
    record_id varchar not null using compression dictionary,
    position integer not null,
    round integer,
    round_position integer not null,
    kind varchar not null using compression dictionary,
    text varchar,
    site varchar using compression dictionary,
    domains varchar[],
    page varchar using compression uncompressed,
    recency_days integer,
    locale varchar using compression dictionary,
    is_price_probe boolean not null,
    result_count integer,
    result_tokens integer,
    is_tokens_measured boolean
);
comment on table queries is 'One row per command that the assistant gave its web tool.';
comment on column queries.record_id is 'The turn. Never NULL.';
comment on column queries.position is 'Place among the turn''s commands, from 1. Never NULL.';
comment on column queries.round is 'Which tool call of the turn held the command, from 1. NULL when it is known only from the answer, as image searches often are.';
comment on column queries.round_position is 'Place within its round, from 1. Never NULL.';
comment on column queries.kind is 'search, open, find, click, image, product or local. Never NULL.';
comment on column queries.text is 'The search phrase, the pattern of a find, or the address or reference of an open or click. NULL when the capture does not hold it.';
comment on column queries.site is 'Host that the command aims at: the first site: operator or domain filter, or the host of the page opened. NULL when there is none or it is unknown.';
comment on column queries.domains is 'Registrable domains of all the sites that the command aims at. NULL when site is.';
comment on column queries.page is 'The page that an open or find acts on, or that a click starts from. NULL for searches and where the reference cannot be resolved.';
comment on column queries.recency_days is 'Age limit on the results, in days. NULL when none was set or it is unknown.';
comment on column queries.locale is 'Language or locale that was asked for. NULL when the capture does not show one.';
comment on column queries.is_price_probe is 'True for a search or find that holds a currency sign, an amount with a currency, or a pricing word or path. Never NULL.';
comment on column queries.result_count is 'Results that the command returned. NULL where the format does not tie results to commands.';
comment on column queries.result_tokens is 'Context tokens that the command''s output cost. NULL where the output is not in the capture.';
comment on column queries.is_tokens_measured is 'True when result_tokens comes from reported usage, false when it is estimated from the text. NULL when result_tokens is.';

create table citations (
    record_id varchar not null using compression dictionary,
    position integer not null,
    page varchar not null,
    role varchar not null using compression dictionary,
    claim varchar,
    start_index integer,
    end_index integer
);
comment on table citations is 'One row per page in a citation marker of the visible answer. The footer list is not counted again.';
comment on column citations.record_id is 'The turn. Never NULL.';
comment on column citations.position is 'Place among the turn''s citations, from 1; those without a span come last. Never NULL.';
comment on column citations.page is 'The cited page; joins to sources with record_id. Never NULL.';
comment on column citations.role is 'lead (the page on the chip) or supporting (a further page behind it). Never NULL.';
comment on column citations.claim is 'The text that the engine marks, else the sentence, list item or table cell before the marker. NULL when the marker is missing from the text or nothing precedes it.';
comment on column citations.start_index is 'Where the claim starts in records.answer, in code points from 0. NULL when claim is.';
comment on column citations.end_index is 'Where the claim ends, exclusive. NULL when claim is.';

create table personal_sources (
    record_id varchar not null,
    kind varchar not null,
    items integer
);
comment on table personal_sources is 'One row per record and kind of personal context that the turn used. Never its content.';
comment on column personal_sources.record_id is 'The turn. Never NULL.';
comment on column personal_sources.kind is 'The engine''s own label, such as convo_search, gmail, files or memory. Never NULL.';
comment on column personal_sources.items is 'How many items of this kind the turn drew on. NULL when only the kind is known.';

create table mentions (
    record_id varchar not null,
    kind varchar not null,
    name varchar not null,
    category varchar,
    merchant varchar,
    price varchar,
    rating double,
    review_count integer
);
comment on table mentions is 'One row per entity, product, place or ad that a turn showed.';
comment on column mentions.record_id is 'The turn. Never NULL.';
comment on column mentions.kind is 'entity, product, place or ad. Never NULL.';
comment on column mentions.name is 'The name shown; the advertiser for an ad. Never NULL.';
comment on column mentions.category is 'The engine''s own category, such as company. NULL when it gave none.';
comment on column mentions.merchant is 'The seller shown with a product. NULL when none was.';
comment on column mentions.price is 'The price as shown, with its currency. NULL when none was.';
comment on column mentions.rating is 'The rating shown. NULL when none was.';
comment on column mentions.review_count is 'The number of reviews shown. NULL when none was.';

create table engine_failures (
    record_id varchar not null,
    upstream varchar not null,
    reason varchar
);
comment on table engine_failures is 'One row per record and upstream engine that did not answer a metasearch.';
comment on column engine_failures.record_id is 'The search, or the turn that made it. Never NULL.';
comment on column engine_failures.upstream is 'The engine, named as in sources.result_source. Never NULL.';
comment on column engine_failures.reason is 'The reason given, such as CAPTCHA. NULL when none was.';
