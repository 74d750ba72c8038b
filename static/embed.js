// Stylist on the shop's own pages: <stylist-picks>, <stylist-similar> and <stylist-look>.
// It sets no cookie and stores nothing. docs/api.md lists the attributes.
(() => {
  if (customElements.get("stylist-picks")) return; // A theme may hold the snippet twice.

  const API = new URL("/api/v1/", document.currentScript.src);
  const PATIENCE = 10_000; // milliseconds

  // The height is fixed, and the snippet holds the same until we load, so nothing ever moves.
  // Type and colours are inherited, and the heading is in the page, where the theme styles it.
  const STYLES = new CSSStyleSheet();
  STYLES.replaceSync(`
    :host { display: block; height: var(--stylist-height, 29em); contain: inline-size; }
    :host([hidden]) { display: none !important; }
    section { display: flex; flex-direction: column; height: 100%; }
    ul { display: flex; flex: 1; gap: 1em; min-height: 0; margin: 0; padding: 0; overflow: auto hidden; list-style: none; scrollbar-width: thin; }
    ul:empty { display: none; }
    li { flex: 0 0 var(--stylist-width, 12.5em); min-width: 0; }
    a { display: grid; grid-template: minmax(0, 1fr) 7.25em / minmax(0, 1fr); gap: 0.5em; height: 100%; color: inherit; text-decoration: none; line-height: 1.3; outline-offset: -2px; }
    a[href]:hover [part=name] { text-decoration: underline; }
    [part=photo] { background: color-mix(in srgb, currentColor 5%, transparent); }
    img { display: block; width: 100%; height: 100%; object-fit: contain; }
    p { display: -webkit-box; margin: 0 0 0.15em; overflow: hidden; overflow-wrap: anywhere; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
    [part=reason] { font-size: 0.8125em; }
  `);

  const pageIsRead = new Promise((resolve) => {
    document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve();
  });

  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  /** The garments with their prices in words, or null if the call was refused. */
  async function fetchGarments(address, query, headers) {
    const url = new URL(address, API);
    url.search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE) });
    if (!response.ok) return null;
    const money = moneyFormat(response.headers.get("Stylist-Currency"));
    const { garments } = await response.json();
    return garments.map((garment) => ({ ...garment, price: garment.price === null ? "" : money.format(garment.price) }));
  }

  function moneyFormat(currency) {
    const language = document.documentElement.lang.match(/^[a-z]{2,3}(-[A-Z]{2})?/)?.[0];
    return new Intl.NumberFormat(language, { style: "currency", currency });
  }

  function card({ name, price, link, photo, reason }) {
    const picture = photo && make("img", { loading: "lazy", src: photo, alt: "" });
    const words = make("div", {},
      make("p", { part: "name" }, name),
      make("p", { part: "price" }, price),
      make("p", { part: "reason" }, reason.charAt(0).toUpperCase() + reason.slice(1)),
    );
    return make("li", { part: "card" }, make("a", link ? { href: link } : {}, make("div", { part: "photo" }, picture), words));
  }

  /** What the page calls its product: the handle in its address, then the skus that it declares. */
  function codesOfPage() {
    const handle = location.pathname.match(/\/products?\/([^/]+)\/?$/)?.[1];
    const skus = declaredProducts().flatMap((product) => [product, product.offers, product.hasVariant].flat());
    const marked = document.querySelector("[itemprop=sku]");
    const codes = [handle && decodeURIComponent(handle), ...skus.map((part) => part?.sku), marked?.content ?? marked?.textContent];
    return [...new Set(codes.filter(Boolean).map(String))].slice(0, 3);
  }

  function declaredProducts() {
    return [...document.querySelectorAll('[type="application/ld+json"]')].flatMap((script) => {
      try {
        const things = [JSON.parse(script.textContent)].flat().flatMap((thing) => thing["@graph"] ?? thing);
        return things.filter((thing) => /\bProduct(Group)?\b/.test(thing["@type"]));
      } catch {
        return []; // Themes often write broken JSON.
      }
    });
  }

  class GarmentList extends HTMLElement {
    static observedAttributes = ["sku", "handle", "variant", "count", "department", "token", "proxy"];

    #list = make("ul", { part: "list", role: "list" });
    #shown = "";
    #turn = 0;
    #watcher = new IntersectionObserver((entries) => this.#closeIfUnseen(entries.at(-1)));

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [STYLES];
      root.append(make("section", {}, make("slot", { name: "heading" }), this.#list));
    }

    connectedCallback() { this.refresh(); }
    attributeChangedCallback() { this.refresh(); }
    disconnectedCallback() { this.#watcher.disconnect(); }

    get count() { return this.getAttribute("count") ?? 8; }

    async refresh() {
      const turn = ++this.#turn;
      await pageIsRead;
      if (turn !== this.#turn) return;
      const found = await this.load().catch((error) => console.warn("Stylist:", error));
      if (turn === this.#turn) this.#show(found?.heading, found?.garments ?? []);
    }

    #show(heading, garments) {
      if (this.#shown === (this.#shown = JSON.stringify(garments))) return;
      this.#list.replaceChildren(...garments.map(card));
      this.#watcher.disconnect();
      if (garments.length) {
        this.replaceChildren(make("h2", { slot: "heading" }, this.getAttribute("heading") ?? heading));
        this.hidden = false;
      } else {
        this.replaceChildren();
        this.#watcher.observe(this);
      }
    }

    /** An empty list gives up its space once that moves nothing that the shopper can see. */
    #closeIfUnseen({ isIntersecting, boundingClientRect }) {
      const staysPut = boundingClientRect.top > 0 || CSS.supports("overflow-anchor", "auto");
      if ((!isIntersecting && staysPut) || endsThePage(this)) {
        this.hidden = true;
        this.#watcher.disconnect();
      }
    }
  }

  const endsThePage = (element) => !scrollY && document.body.getBoundingClientRect().bottom - element.getBoundingClientRect().bottom < 1;

  class Picks extends GarmentList {
    async load() {
      const query = { count: this.count, department: this.getAttribute("department") };
      const own = await this.#ownPicks(query).catch(() => null);
      if (own) return { heading: "Picked for you", garments: own };
      return { heading: "Worth a look", garments: await fetchGarments("trending", query) };
    }

    async #ownPicks(query) {
      const token = this.getAttribute("token"), proxy = this.getAttribute("proxy");
      if (token) return fetchGarments("customer/picks", query, { Authorization: `Bearer ${token}` });
      return proxy && fetchGarments(new URL(`${proxy}/picks`, location), query);
    }
  }

  class AboutAGarment extends GarmentList {
    async garmentsFrom(call, query) {
      const given = this.getAttribute("sku") || this.getAttribute("handle");
      const variant = this.getAttribute("variant") ?? (given ? "" : new URLSearchParams(location.search).get("variant"));
      for (const sku of given ? [given] : codesOfPage()) {
        const garments = await fetchGarments(call, { sku, variant, ...query });
        if (garments) return garments;
      }
    }
  }

  class Similar extends AboutAGarment {
    async load() {
      return { heading: "More like this", garments: await this.garmentsFrom("similar", { count: this.count }) };
    }
  }

  class Look extends AboutAGarment {
    async load() {
      return { heading: "Complete the look", garments: await this.garmentsFrom("looks") };
    }
  }

  customElements.define("stylist-picks", Picks);
  customElements.define("stylist-similar", Similar);
  customElements.define("stylist-look", Look);

  // Themes change the address, without loading a page, when the shopper chooses another colour.
  window.navigation?.addEventListener("currententrychange", () => {
    for (const list of document.querySelectorAll("stylist-similar, stylist-look")) list.refresh();
  });
})();
