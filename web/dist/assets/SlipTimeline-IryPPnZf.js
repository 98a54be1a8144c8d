import{Bt as e,Cn as t,Jr as n,Ln as r,M,Ot as a,Qt as o,Rt as s,Sn as u,_t as l,c,gn as d,it as f,j,jt as m,lt as h,mr as g,ri as _,ut as v}from"./index-BCUMBc_N.js";import{n as y}from"./labels-C6DW-DLY.js";var b=m(`outline`,`chevron-down`,`ChevronDown`,[[`path`,{d:`M6 9l6 6l6 -6`,key:`svg-0`}]]),x=m(`outline`,`player-track-next`,`PlayerTrackNext`,[[`path`,{d:`M3 5v14l8 -7l-8 -7`,key:`svg-0`}],[`path`,{d:`M14 5v14l8 -7l-8 -7`,key:`svg-1`}]]),S=_(n(),1),C=h(`
  query LastEvent($instance: ID!) {
    instance(id: $instance) {
      _history(last: 1) {
        pageInfo {
          endCursor
        }
      }
    }
  }
`),w=h(`
  subscription InstanceEvents($instance: ID!, $after: String) {
    events(instance: $instance, after: $after) {
      cursor
    }
  }
`),T=new Map;async function E(t){let n=T.has(t);if(T.set(t,!0),n)return;let r={predicate:({queryKey:e})=>e[2]?.id===t};for(;T.get(t);)T.set(t,!1),await e.cancelQueries(r),await e.invalidateQueries(r);T.delete(t)}function D(e){let t=o({...s.query(C,{instance:e}),staleTime:({state:e})=>e.data?.instance?`static`:0,gcTime:0}),n=t.data?.instance?._history.pageInfo.endCursor,r=()=>void E(e);return v(w,n?{instance:e,after:n}:null,{onData:r,onGap:r}),!t.isPending}var O={timeline:`_timeline_13xj0_1`,stop:`_stop_13xj0_7`,bullet:`_bullet_13xj0_31`,title:`_title_13xj0_55`,status:`_status_13xj0_60`,entry:`_entry_13xj0_72`,comment:`_comment_13xj0_90`},k=g(),A=h(`
  query Slip($id: ID!) {
    instance(id: $id) {
      _process
      _startedAt
      _originator {
        name
      }
      _slip {
        status
        activity
        clientEvent
        assignees
        user {
          name
        }
        action
        comment
        at
      }
    }
  }
`);function p({instance:e}){return k.jsx(i,{id:e,enabled:D(e)})}function i({id:e,enabled:n=!0}){let r=o({...s.query(A,{id:e}),enabled:n});return k.jsx(l,{query:r,children:({instance:e})=>e?k.jsx(I,{instance:e}):k.jsx(t,{c:`dimmed`,children:`You can no longer view this request.`})})}var N={DONE:`Done`,SKIPPED:`Passed over`,CURRENT:`Now`,UPCOMING:`To come`},P=8,F=100;function I({instance:e}){let t=y(e._process),[n,r]=S.useState(P),M=function(e){let t=[];for(let n of e){let e=t.at(-1);e?.[0].clientEvent===n.clientEvent&&e[0].status===n.status?e.push(n):t.push([n])}return t}(e._slip),a=Math.max(0,M.filter(([e])=>e.at).length-n);return k.jsxs(`ol`,{className:O.timeline,children:[k.jsx(L,{status:`DONE`,title:`Started`,at:e._startedAt,children:k.jsx(`div`,{className:O.entry,children:k.jsx(j,{name:e._originator.name})})}),a>0&&k.jsxs(`li`,{className:O.stop,"data-status":`SKIPPED`,children:[k.jsx(`span`,{className:O.bullet}),k.jsxs(u,{component:`button`,size:`sm`,onClick:()=>r(n+F),children:[`Show earlier steps (`,f(a),`)`]})]}),M.slice(a).map((e,n)=>k.jsx(L,{status:e[0].status,title:t.task(e[0].activity,e[0].clientEvent),at:e.length>1?null:e[0].at,children:k.jsx(R,{items:e,children:(n,r)=>k.jsx(z,{entry:n,labels:t,timed:e.length>1},r)})},a+n))]})}function L({status:e,title:t,at:n,children:M}){return k.jsxs(`li`,{className:O.stop,"data-status":e,"aria-current":e===`CURRENT`?`step`:void 0,children:[k.jsxs(`span`,{className:O.bullet,"aria-hidden":!0,children:[e===`DONE`&&k.jsx(a,{size:12,stroke:3}),e===`SKIPPED`&&k.jsx(x,{size:10})]}),k.jsxs(`div`,{className:O.title,children:[n&&k.jsx(c,{at:n}),t,` `,e===`DONE`?k.jsx(r,{children:N[e]}):k.jsx(`span`,{className:O.status,children:N[e]})]}),M]})}function R({items:e,children:t}){let[n,r]=S.useState(P);return k.jsxs(k.Fragment,{children:[e.slice(0,n).map(t),e.length>n&&k.jsxs(u,{component:`button`,size:`sm`,mt:4,onClick:()=>r(n+F),children:[`Show more (`,f(e.length-n),`)`]})]})}function z({entry:e,labels:t,timed:n}){return k.jsxs(k.Fragment,{children:[k.jsxs(`div`,{className:O.entry,children:[e.user?k.jsx(j,{name:e.user.name}):k.jsx(R,{items:e.assignees,children:e=>k.jsx(M,{id:e},e)}),e.action&&k.jsx(d,{color:`gray`,children:t.action(e.clientEvent,e.action)}),n&&e.at&&k.jsx(c,{at:e.at})]}),e.comment&&k.jsx(`blockquote`,{className:`${O.comment} prose`,children:e.comment})]})}export{b as a,D as i,p as n,E as r,i as t};