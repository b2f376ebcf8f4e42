export async function request(path, body) {
  const response = await fetch(`v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${sessionStorage.key}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json()).detail), { status: response.status });
}

export const call = async (path, body) => (await request(path, body)).json();

export async function every(path, body) {
  const items = [];
  for (let offset = 0; offset !== null; ) {
    const page = await (body ? call(path, { ...body, offset }) : call(`${path}?offset=${offset}`));
    items.push(...page.items);
    offset = page.next_offset;
  }
  return items;
}

export async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const blocks = (rest + part.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [name, JSON.parse(data)];
    }
  }
}
