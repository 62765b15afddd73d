// The library's messages name the command line's flags and a table's settings. Here those are buttons and fields.

const REWORDINGS = [
  [/,? with (--skip-bad-rows|the option `reload` \(--reload\))/, ""],
  [/Pass --(columns|format)/, "Under Options, set the $1"],
  [/pass --(columns|format)/, "set the $1 under Options"],
  [/as in --encoding/, "under Options, as in"],
  [/--(columns|encoding) /g, ""],
  [/Load it again with the table's setting `day_first`/, "Choose which under Dates"],
  [/Load it again with the table's setting `decimal`/, "Choose which under Decimals"],
  [/The table's setting `period` changes that/, "To change that, choose under Holds"],
  [/The inbox has no open question \d+\./, "That question is no longer open."],
  [/with `askback token KB NAME --revoke`/, "under People"],
  [/`(since|until)`/g, "“$1”"],
];

export const inScreenWords = (text) => REWORDINGS.reduce((now, [old, better]) => now.replace(old, better), text);
