import{$t as e,Cn as t,M,Mt as r,Rn as i,Vt as a,Yr as o,_n as s,_t as l,c,hr as u,ii as d,it as f,j,kt as m,lt as h,ut as g,wn as _,zt as v}from"./index-BTJab30f.js";import{n}from"./labels-ChBI5FPk.js";var b=r(`outline`,`chevron-down`,`ChevronDown`,[[`path`,{d:`M6 9l6 6l6 -6`,key:`svg-0`}]]),x=r(`outline`,`player-track-next`,`PlayerTrackNext`,[[`path`,{d:`M3 5v14l8 -7l-8 -7`,key:`svg-0`}],[`path`,{d:`M14 5v14l8 -7l-8 -7`,key:`svg-1`}]]),S=d(o(),1),C=h(`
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
`),T=new Map;async function E(e){let t=T.has(e);if(T.set(e,!0),t)return;let M={predicate:({queryKey:t})=>t[2]?.id===e};for(;T.get(e);)T.set(e,!1),await a.cancelQueries(M),await a.invalidateQueries(M);T.delete(e)}function D(t){let M=e({...v.query(C,{instance:t}),staleTime:({state:e})=>e.data?.instance?`static`:0,gcTime:0}),r=M.data?.instance?._history.pageInfo.endCursor,i=()=>void E(t);return g(w,r?{instance:t,after:r}:null,{onData:i,onGap:i}),!M.isPending}var O={timeline:`_timeline_13xj0_1`,stop:`_stop_13xj0_7`,bullet:`_bullet_13xj0_31`,title:`_title_13xj0_55`,status:`_status_13xj0_60`,entry:`_entry_13xj0_72`,comment:`_comment_13xj0_90`},k=u(),A=h(`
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
`);function p({instance:e}){return k.jsx(y,{id:e,enabled:D(e)})}function y({id:t,enabled:M=!0}){let r=e({...v.query(A,{id:t}),enabled:M});return k.jsx(l,{query:r,children:({instance:e})=>e?k.jsx(I,{instance:e}):k.jsx(_,{c:`dimmed`,children:`You can no longer view this request.`})})}var N={DONE:`Done`,SKIPPED:`Passed over`,CURRENT:`Now`,UPCOMING:`To come`},P=8,F=100;function I({instance:e}){let M=n(e._process),[r,i]=S.useState(P),a=function(e){let t=[];for(let M of e){let e=t.at(-1);e?.[0].clientEvent===M.clientEvent&&e[0].status===M.status?e.push(M):t.push([M])}return t}(e._slip),o=Math.max(0,a.filter(([e])=>e.at).length-r);return k.jsxs(`ol`,{className:O.timeline,children:[k.jsx(L,{status:`DONE`,title:`Started`,at:e._startedAt,children:k.jsx(`div`,{className:O.entry,children:k.jsx(j,{name:e._originator.name})})}),o>0&&k.jsxs(`li`,{className:O.stop,"data-status":`SKIPPED`,children:[k.jsx(`span`,{className:O.bullet}),k.jsxs(t,{component:`button`,size:`sm`,onClick:()=>i(r+F),children:[`Show earlier steps (`,f(o),`)`]})]}),a.slice(o).map((e,t)=>k.jsx(L,{status:e[0].status,title:M.task(e[0].activity,e[0].clientEvent),at:e.length>1?null:e[0].at,children:k.jsx(R,{items:e,children:(t,r)=>k.jsx(z,{entry:t,labels:M,timed:e.length>1},r)})},o+t))]})}function L({status:e,title:t,at:M,children:r}){return k.jsxs(`li`,{className:O.stop,"data-status":e,"aria-current":e===`CURRENT`?`step`:void 0,children:[k.jsxs(`span`,{className:O.bullet,"aria-hidden":!0,children:[e===`DONE`&&k.jsx(m,{size:12,stroke:3}),e===`SKIPPED`&&k.jsx(x,{size:10})]}),k.jsxs(`div`,{className:O.title,children:[M&&k.jsx(c,{at:M}),t,` `,e===`DONE`?k.jsx(i,{children:N[e]}):k.jsx(`span`,{className:O.status,children:N[e]})]}),r]})}function R({items:e,children:M}){let[r,i]=S.useState(P);return k.jsxs(k.Fragment,{children:[e.slice(0,r).map(M),e.length>r&&k.jsxs(t,{component:`button`,size:`sm`,mt:4,onClick:()=>i(r+F),children:[`Show more (`,f(e.length-r),`)`]})]})}function z({entry:e,labels:t,timed:r}){return k.jsxs(k.Fragment,{children:[k.jsxs(`div`,{className:O.entry,children:[e.user?k.jsx(j,{name:e.user.name}):k.jsx(R,{items:e.assignees,children:e=>k.jsx(M,{id:e},e)}),e.action&&k.jsx(s,{color:`gray`,children:t.action(e.clientEvent,e.action)}),r&&e.at&&k.jsx(c,{at:e.at})]}),e.comment&&k.jsx(`blockquote`,{className:`${O.comment} prose`,children:e.comment})]})}export{b as a,D as i,p as n,E as r,y as t};