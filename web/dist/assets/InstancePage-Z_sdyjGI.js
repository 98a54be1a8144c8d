import{t as x}from"./Alert-BXwSZf8j.js";import{Cn as v,Dn as b,Jr as e,Mt as E,P,Pt as S,Qt as p,Rt as m,Sn as j,Tt as I,Yt as d,_t as f,a,b as ee,c,ct,dn as h,et,fn as g,hn as _,in as re,jt as t,ln as y,lt as n,mr as r,mt as ie,n as ae,nt,o,q,ri as se,tt as w,ut,wt as le,yt as ue}from"./index-BCUMBc_N.js";import{t as de}from"./Diagram-CBv_vhqh.js";import{a as T,i}from"./Value-O82bTEcK.js";import{n as D}from"./labels-C6DW-DLY.js";import{a as O,c as k,i as A,l,n as M,r as N,s,t as F,u}from"./RepairPanel-iYaMvKeC.js";import{a as L,i as R,r as z,t as B}from"./SlipTimeline-IryPPnZf.js";import{n as V,t as H}from"./IconPencil-DLv4ofD4.js";import{t as ne}from"./StateBadge-bFByTcQs.js";var tt=t(`outline`,`arrow-back-up`,`ArrowBackUp`,[[`path`,{d:`M9 14l-4 -4l4 -4`,key:`svg-0`}],[`path`,{d:`M5 10h11a4 4 0 1 1 0 8h-1`,key:`svg-1`}]]),oe=t(`outline`,`ban`,`Ban`,[[`path`,{d:`M3 12a9 9 0 1 0 18 0a9 9 0 1 0 -18 0`,key:`svg-0`}],[`path`,{d:`M5.7 5.7l12.6 12.6`,key:`svg-1`}]]),U=t(`outline`,`player-pause`,`PlayerPause`,[[`path`,{d:`M6 6a1 1 0 0 1 1 -1h2a1 1 0 0 1 1 1v12a1 1 0 0 1 -1 1h-2a1 1 0 0 1 -1 -1l0 -12`,key:`svg-0`}],[`path`,{d:`M14 6a1 1 0 0 1 1 -1h2a1 1 0 0 1 1 1v12a1 1 0 0 1 -1 1h-2a1 1 0 0 1 -1 -1l0 -12`,key:`svg-1`}]]),rt=t(`outline`,`player-play`,`PlayerPlay`,[[`path`,{d:`M7 4v16l13 -8l-13 -8`,key:`svg-0`}]]),W=se(e(),1),G=r();function K({id:e}){return P(e)}function it({how:e=``,at:t}){return e===`due`?t?`due on ${q(t)}`:`deadline removed`:{saved:`draft saved`,slept:`task snoozed`,woken:`task woke`,"approver added":`added the approver`}[e]??e}var C={history:`_history_1e5qs_1`,head:`_head_1e5qs_12`,changes:`_changes_1e5qs_20`,aside:`_aside_1e5qs_53`},at=n(`
  query History($id: ID!, $kinds: [EventKind!], $first: Int, $after: String, $last: Int, $before: String) {
    instance(id: $id) {
      _history(kinds: $kinds, first: $first, after: $after, last: $last, before: $before) {
        totalCount
        pageInfo {
          hasNextPage
          hasPreviousPage
          startCursor
          endCursor
        }
        nodes {
          cursor
          kind
          at
          actor {
            name
          }
          data
        }
      }
    }
  }
`),ot=n(`
  query ActivityFields($process: String!) {
    processes(name: $process) {
      activities {
        name
        fields {
          name
          label
          type
          list
          fields {
            name
            label
            type
            list
          }
        }
      }
    }
  }
`),J=[`INSTANCE_STARTED`,`DATA_CHANGED`,`INSTANCE_MIGRATED`],Y={"Main events":[...J,`INSTANCE_COMPLETED`,`INSTANCE_CANCELLED`,`INSTANCE_FAILED`,`INSTANCE_SUSPENDED`,`INSTANCE_RESUMED`,`INSTANCE_REPAIRED`,`TASK_COMPLETED`,`TASK_REASSIGNED`,`ESCALATED`,`ERROR_HANDLED`],"Data changes":J,Everything:null},X=20;function st({id:e,process:t,fields:n}){let r=D(t),[E,P]=W.useState(`Main events`),[S,j]=u(E,{last:X}),I=p({...m.query(at,{id:e,kinds:Y[E],...S},{exact:!0}),placeholderData:re}),d=p({...m.query(ot,{process:t}),staleTime:6e4}).data?.processes[0]?.activities,a=({kind:e,data:t})=>e===`TASK_COMPLETED`?d?.find(({name:e})=>e===t.activity)?.fields??[]:n;return G.jsx(o,{title:`History`,actions:G.jsx(h,{size:`xs`,"aria-label":`Show`,data:Object.keys(Y),value:E,onChange:e=>P(e.target.value)}),children:G.jsx(f,{query:I,children:({instance:e})=>e&&G.jsxs(G.Fragment,{children:[G.jsx(`ol`,{className:C.history,children:e._history.nodes.toReversed().map(e=>G.jsx(te,{event:e,labels:r,fields:a(e)},e.cursor))}),G.jsx(l,{label:`Pages of the history`,summary:`${et(e._history.totalCount,`entry`,`entries`)}, newest first`,reversed:!0,size:X,page:e._history.pageInfo,onChange:j})]})})})}function te({event:e,labels:t,fields:n}){let r=e.data??{};return G.jsxs(`li`,{children:[G.jsxs(`div`,{className:C.head,children:[G.jsx(v,{size:`sm`,fw:600,className:`prose`,children:function(e,t,n){let r=t.clientEvent?n.task(t.activity??``,t.clientEvent):n.activity(t.activity??``),E=t.to?.includes(`, `)?t.to:G.jsx(K,{id:t.to}),P=t.to?`, and it went to ${n.activity(t.to)}`:``;switch(e){case`INSTANCE_STARTED`:return`Started`;case`INSTANCE_COMPLETED`:return`Completed`;case`INSTANCE_CANCELLED`:return t.how===`recalled`?`Recalled`:`Cancelled`;case`INSTANCE_FAILED`:return r?`Failed at ${r}`:`Failed`;case`INSTANCE_SUSPENDED`:return`Suspended`;case`INSTANCE_RESUMED`:return`Resumed`;case`INSTANCE_REPAIRED`:return t.how===`moved`?`Moved to ${r}`:`Tried again`;case`INSTANCE_MIGRATED`:return`Moved to version ${t.toVersion}`;case`ACTIVITY_STARTED`:return`${r} began`;case`ACTIVITY_COMPLETED`:return`${r} ended${t.outcome?`: ${w(t.outcome)}`:``}`;case`DATA_CHANGED`:return r?`Data changed at ${r}`:`Data changed`;case`ERROR_HANDLED`:return`An error${r&&` at ${r}`} was handled${P}`;case`ESCALATED`:return`A deadline${r&&` of ${r}`} passed${P}`;case`TASK_CREATED`:return`${r}: task made`;case`TASK_OPENED`:return`${r}: task taken`;case`TASK_RELEASED`:return`${r}: task ${t.how===`expired`?`released as its lease ran out`:`given back`}`;case`TASK_WITHDRAWN`:return`${r}: task withdrawn`;case`TASK_REASSIGNED`:return G.jsxs(G.Fragment,{children:[r,`: task `,t.how===`delegated`?`shared with`:`passed to`,` `,E]});case`TASK_UPDATED`:return G.jsxs(G.Fragment,{children:[r,`: `,it(t),` `,t.to&&E]});case`TASK_COMPLETED`:return G.jsxs(G.Fragment,{children:[r,`: `,t.to?`sent back to ${n.activity(t.to)}`:n.action(t.clientEvent??``,t.action??``),t.for&&`, for `,t.for&&G.jsx(K,{id:t.for})]});default:return w(e)}}(e.kind,r,t)}),G.jsxs(v,{size:`xs`,c:`dimmed`,children:[e.actor&&`${e.actor.name} · `,G.jsx(`time`,{dateTime:e.at,children:q(e.at)})]})]}),r.message&&G.jsx(v,{size:`sm`,c:`red`,className:`prose`,children:d(r.message)}),r.comment&&G.jsxs(v,{size:`sm`,className:`prose`,children:[`“`,r.comment,`”`]}),r.changes&&G.jsx(lt,{changes:r.changes,fields:n})]})}function lt({changes:e,fields:t}){return G.jsx(`dl`,{className:C.changes,children:Object.entries(e).map(([e,{before:n,after:r}])=>{let E=((e,n)=>t.find(t=>t.name===e)??{name:e,type:typeof n==`string`?`String`:`JSON`,list:!1})(e,r??n);return G.jsxs(`div`,{children:[G.jsx(`dt`,{children:nt(E)}),G.jsxs(`dd`,{children:[n===void 0&&r===void 0&&G.jsx(`span`,{className:C.aside,children:`Set, but not recorded here`}),n!=null&&G.jsxs(G.Fragment,{children:[G.jsx(`del`,{children:G.jsx(i,{field:E,value:n})}),G.jsx(`span`,{className:C.aside,role:`img`,"aria-label":`changed to`,children:`→`})]}),r!==void 0&&G.jsx(`ins`,{children:G.jsx(i,{field:E,value:r})})]})]},e)})})}function ce({instance:{id:e,_process:t,_state:n,_canManage:r,_canRecall:P}}){let S=ct().data?.some(({name:e,canStart:n})=>e===t&&n),[p,m]=W.useState(),j=k(s,`Suspended. Its tasks are off the worklists.`),I=k(O,`Resumed.`),d=n!==`COMPLETED`&&n!==`CANCELLED`,f=()=>m(void 0),a=e=>ee(e);return G.jsxs(G.Fragment,{children:[S&&G.jsx(_,{component:E,href:`/start/${t}?copy=${e}`,variant:`default`,leftSection:G.jsx(V,{size:16,"aria-hidden":!0}),children:`Copy`}),P&&G.jsx(_,{variant:`default`,leftSection:G.jsx(tt,{size:16,"aria-hidden":!0}),onClick:()=>m(`recall`),children:`Recall`}),r&&G.jsxs(g,{position:`bottom-end`,children:[G.jsx(g.Target,{children:G.jsx(_,{variant:`default`,rightSection:G.jsx(L,{size:16,"aria-hidden":!0}),children:`Manage`})}),G.jsxs(g.Dropdown,{children:[G.jsx(g.Item,{leftSection:G.jsx(H,{size:16,"aria-hidden":!0}),onClick:()=>m(`edit`),children:`Edit data`}),G.jsx(g.Item,{leftSection:G.jsx(le,{size:16,"aria-hidden":!0}),onClick:()=>m(`goTo`),children:d?`Go to step`:`Reopen at a step`}),n===`SUSPENDED`&&G.jsx(g.Item,{leftSection:G.jsx(rt,{size:16,"aria-hidden":!0}),onClick:()=>I.mutate({id:e},{onError:a}),children:`Resume`}),d&&n!==`SUSPENDED`&&G.jsx(g.Item,{leftSection:G.jsx(U,{size:16,"aria-hidden":!0}),onClick:()=>j.mutate({id:e},{onError:a}),children:`Suspend`}),d&&G.jsx(g.Item,{color:`red`,leftSection:G.jsx(oe,{size:16,"aria-hidden":!0}),onClick:()=>m(`cancel`),children:`Cancel request`})]})]}),(p===`recall`||p===`cancel`)&&G.jsx(N,{id:e,recall:p===`recall`,onClose:f}),p===`edit`&&G.jsx(M,{id:e,onClose:f}),p===`goTo`&&G.jsx(A,{id:e,onClose:f})]})}var Z={parts:`_parts_1imib_1`,call:`_call_1imib_8`,waits:`_waits_1imib_12`},dt=n(`
  query Instance($id: ID!) {
    instance(id: $id) {
      ...Repair
      _folio
      _state
      _version
      _startedAt
      _finishedAt
      _canRecall
      _originator {
        id
        name
      }
      _waits {
        name
        activity
        until
      }
      _diagram {
        ...Diagram
      }
    }
    worklist(where: { _instance: { id: { eq: $id } } }, first: 5) {
      eventCursor
      nodes {
        id
        _activity
      }
    }
    routeslipForm(instance: $id) {
      fields {
        value
        hidden
        definition {
          ...Field
        }
      }
    }
  }
`);function en(){let{id:e}=S(),t=p({...m.query(dt,{id:e},{exact:!0}),enabled:R(e)});return t.data?.instance?G.jsx(Q,{...t.data,instance:t.data.instance},e):G.jsx(a,{title:`Request`,back:{href:`/requests`,label:`Requests`},children:G.jsx(f,{query:t,children:()=>G.jsx(ue,{what:`request`})})})}function Q({instance:e,worklist:t,routeslipForm:n}){let{id:r,_process:P}=e,S=D(P),p=ie().id===e._originator.id;ut(ae,t.nodes.length>0?{after:t.eventCursor}:null,{onData:({worklistChanges:{taskId:e}})=>{(!e||t.nodes.some(t=>t.id===e))&&z(r)}});let m=n?.fields.filter(({definition:e})=>e.visible)??[],d=m.filter(({hidden:e})=>!e);return G.jsxs(a,{title:e._folio,status:G.jsx(ne,{state:e._state}),back:{href:p?`/requests`:`/requests?whose=all`,label:`Requests`},actions:G.jsx(ce,{instance:e}),description:G.jsxs(G.Fragment,{children:[G.jsx(j,{component:E,href:`/processes/${P}`,inherit:!0,underline:`always`,c:`inherit`,children:S.process}),` · started by ${e._originator.name} `,G.jsx(c,{at:e._startedAt}),e._finishedAt&&` · finished `,e._finishedAt&&G.jsx(c,{at:e._finishedAt})]}),children:[G.jsx(F,{instance:e}),e._state===`SUSPENDED`&&G.jsx(x,{color:`orange`,radius:`lg`,role:`status`,icon:G.jsx(U,{"aria-hidden":!0}),children:`Nobody can work on this request until someone who manages it resumes it.`}),t.nodes.map(e=>G.jsx(x,{color:`blue`,radius:`lg`,role:`status`,py:`xs`,classNames:{wrapper:Z.call},icon:G.jsx(I,{"aria-hidden":!0}),children:G.jsxs(b,{justify:`space-between`,gap:`xs`,children:[G.jsxs(`span`,{children:[G.jsx(`b`,{children:S.activity(e._activity)}),` is waiting for you.`]}),G.jsx(_,{component:E,href:`/tasks/${e.id}`,size:`xs`,children:`Open the task`})]})},e.id)),G.jsxs(`div`,{className:Z.parts,children:[G.jsx(`div`,{children:G.jsx(o,{title:`Details`,children:d.length>0?G.jsx(T,{fields:d.map(({definition:e})=>e),values:Object.fromEntries(d.map(e=>[e.definition.name,e.value]))}):G.jsx(v,{c:`dimmed`,children:`It has no data to show.`})})}),G.jsx(`div`,{"data-area":`slip`,children:G.jsxs(o,{title:`Routing slip`,children:[G.jsx(B,{id:r}),G.jsx(tn,{waits:e._waits,labels:S})]})}),G.jsx(`div`,{children:G.jsx(o,{title:`Route`,actions:G.jsxs(v,{size:`xs`,c:`dimmed`,children:[`Version `,e._version]}),children:G.jsx(de,{graph:e._diagram,path:!0})})}),G.jsx(`div`,{children:G.jsx(st,{id:r,process:P,fields:m.map(({definition:e})=>e)})})]})]})}var $={wait:``,http:` for another system`,join:` for the other branches`,precede:` until its condition holds`};function tn({waits:e,labels:t}){let n=e.map(({name:e,activity:n,until:r})=>{let E=Object.hasOwn($,e)?$[e]:` for ${w(e)}`;return`${n?t.activity(n):`It`} waits${E}${r?` until ${q(r)}`:``}.`});return n.length===0?null:G.jsx(y,{gap:4,mt:`md`,pt:`sm`,className:Z.waits,children:[...new Set(n)].map(e=>G.jsx(v,{size:`sm`,c:`dimmed`,className:`prose`,children:e},e))})}export{en as default};