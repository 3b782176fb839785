export default async function ({ inputs, query, vars }) {
  for (const { station, coldest } of await query(`select * from ${inputs.summary}`)) {
    if (coldest < vars.frost_below) console.log(`Frost at ${station}: ${coldest} °C`);
  }
}
