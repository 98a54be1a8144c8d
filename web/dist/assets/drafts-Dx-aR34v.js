import{Nr as e,Rr as t,Yr as s,Yt as r,ii as i,lt as a,zt as o}from"./index-BTJab30f.js";import{n}from"./typed-BgLX9rTD.js";var c=i(s(),1),l=a(`
  query Drafts {
    routeslipStartDrafts {
      process
      savedAt
    }
  }
`),u=a(`
  query DraftOf($process: String!) {
    routeslipStartDrafts(process: $process) {
      data
      savedAt
    }
  }
`),d=a(`
  mutation SaveStartDraft($process: String!, $data: JSON) {
    routeslipStartDraftSave(process: $process, data: $data) {
      savedAt
    }
  }
`);function f(e,t){let s=Object.entries(e??{});return Object.fromEntries(s.filter(([e,s])=>((e,s)=>t.fields.some(t=>t.name===e&&t.editable&&(!t.definition.list||Array.isArray(s)||n(s))))(e,s)))}var p=Promise.resolve(),m=()=>p;function h(e,t){let s=p.then(()=>o.request(d,{process:e,data:t}));return p=s.catch(()=>void 0),s}function g(s,i,a){let[o]=c.useState(i),[n,l]=c.useState({edits:i}),u=c.useRef(!1),d=t(e=>{u.current||h(s,e).then(()=>{l({edits:e}),a()},t=>l({edits:e,problem:r(t)}))},{delay:600,flushOnUnmount:!0});return c.useEffect(()=>{i!==o&&d(i)},[i,o,d]),e(`online`,()=>n.problem&&d(i)),e(`beforeunload`,e=>{u.current||n.edits===i&&!n.problem||(d.flush(),e.preventDefault())}),{touched:i!==o,status:n.problem?`The draft is not saved. ${n.problem}`:i===o?``:n.edits===i?`Draft saved`:`Saving…`,discard:async()=>{u.current=!0,await h(s,null).catch(e=>{throw u.current=!1,e})}}}export{g as a,m as i,l as n,f as r,u as t};