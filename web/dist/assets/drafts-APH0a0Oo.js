import{Jr as e,Jt as t,Lr as s,Mr as r,Rt as i,lt as a,ri as o}from"./index-BCUMBc_N.js";import{n}from"./typed-Cg6S_vJc.js";var c=o(e(),1),l=a(`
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
`);function f(e,t){let s=Object.entries(e??{});return Object.fromEntries(s.filter(([e,s])=>((e,s)=>t.fields.some(t=>t.name===e&&t.editable&&(!t.definition.list||Array.isArray(s)||n(s))))(e,s)))}var p=Promise.resolve(),m=()=>p;function h(e,t){let s=p.then(()=>i.request(d,{process:e,data:t}));return p=s.catch(()=>void 0),s}function g(e,i,a){let[o]=c.useState(i),[n,l]=c.useState({edits:i}),u=c.useRef(!1),d=s(s=>{u.current||h(e,s).then(()=>{l({edits:s}),a()},e=>l({edits:s,problem:t(e)}))},{delay:600,flushOnUnmount:!0});return c.useEffect(()=>{i!==o&&d(i)},[i,o,d]),r(`online`,()=>n.problem&&d(i)),r(`beforeunload`,e=>{u.current||n.edits===i&&!n.problem||(d.flush(),e.preventDefault())}),{touched:i!==o,status:n.problem?`The draft is not saved. ${n.problem}`:i===o?``:n.edits===i?`Draft saved`:`Saving…`,discard:async()=>{u.current=!0,await h(e,null).catch(e=>{throw u.current=!1,e})}}}export{g as a,m as i,l as n,f as r,u as t};