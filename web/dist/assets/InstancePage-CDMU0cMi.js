import{t as p}from"./Alert-ZcGkLu4J.js";import{$t as d,Cn as ie,Et as ae,Ft as E,Mt as e,Nt as b,On as h,P,Tt as j,Xt as I,Yr as t,_t as f,a,an as m,b as ee,c,ct,et,fn as re,gn as g,hr as n,ii as r,lt as _,mt as oe,n as v,nt as y,o,pn as x,q,tt as C,un as se,ut,wn as w,yt as le,zt as T}from"./index-BTJab30f.js";import{t as ue}from"./Diagram-B44TccQl.js";import{a as de,i}from"./Value-_BGPik1W.js";import{n as D}from"./labels-ChBI5FPk.js";import{a as O,c as k,i as A,l,n as M,r as N,s,t as F,u}from"./RepairPanel-DGnbON-s.js";import{a as L,i as R,r as z,t as B}from"./SlipTimeline-DHt95TH6.js";import{n as V,t as H}from"./IconPencil-DxWusF1a.js";import{t as ne}from"./StateBadge-B73AfYvd.js";var tt=e(`outline`,`arrow-back-up`,`ArrowBackUp`,[[`path`,{d:`M9 14l-4 -4l4 -4`,key:`svg-0`}],[`path`,{d:`M5 10h11a4 4 0 1 1 0 8h-1`,key:`svg-1`}]]),nt=e(`outline`,`ban`,`Ban`,[[`path`,{d:`M3 12a9 9 0 1 0 18 0a9 9 0 1 0 -18 0`,key:`svg-0`}],[`path`,{d:`M5.7 5.7l12.6 12.6`,key:`svg-1`}]]),U=e(`outline`,`player-pause`,`PlayerPause`,[[`path`,{d:`M6 6a1 1 0 0 1 1 -1h2a1 1 0 0 1 1 1v12a1 1 0 0 1 -1 1h-2a1 1 0 0 1 -1 -1l0 -12`,key:`svg-0`}],[`path`,{d:`M14 6a1 1 0 0 1 1 -1h2a1 1 0 0 1 1 1v12a1 1 0 0 1 -1 1h-2a1 1 0 0 1 -1 -1l0 -12`,key:`svg-1`}]]),rt=e(`outline`,`player-play`,`PlayerPlay`,[[`path`,{d:`M7 4v16l13 -8l-13 -8`,key:`svg-0`}]]),W=r(t(),1),G=n();function K({id:e}){return P(e)}function it({how:e=``,at:t}){return e===`due`?t?`due on ${q(t)}`:`deadline removed`:{saved:`draft saved`,slept:`task snoozed`,woken:`task woke`,"approver added":`added the approver`}[e]??e}var S={history:`_history_1e5qs_1`,head:`_head_1e5qs_12`,changes:`_changes_1e5qs_20`,aside:`_aside_1e5qs_53`},at=_(`
  query History($id: ID!, $kinds: [EventKind!], $first: Int, $after: String, $last: Int, $before: String) {
    instance(id: $id) {
      _history(kinds: $kinds, first: $first, after: $after, last: $last, before: $before) {
        totalCount
        pageInfo {
          ...Paging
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
`),ot=_(`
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
`),J=[`INSTANCE_STARTED`,`DATA_CHANGED`,`INSTANCE_MIGRATED`],Y={"Main events":[...J,`INSTANCE_COMPLETED`,`INSTANCE_CANCELLED`,`INSTANCE_FAILED`,`INSTANCE_SUSPENDED`,`INSTANCE_RESUMED`,`INSTANCE_REPAIRED`,`TASK_COMPLETED`,`TASK_REASSIGNED`,`ESCALATED`,`ERROR_HANDLED`],"Data changes":J,Everything:null},X=20;function st({id:e,process:t,fields:n}){let r=D(t),[E,p]=W.useState(`Main events`),[b,h]=u(E,{last:X}),P=d({...T.query(at,{id:e,kinds:Y[E],...b},{exact:!0}),placeholderData:m}),j=d({...T.query(ot,{process:t}),staleTime:6e4}).data?.processes[0]?.activities,I=({kind:e,data:t})=>e===`TASK_COMPLETED`?j?.find(({name:e})=>e===t.activity)?.fields??[]:n;return G.jsx(o,{title:`History`,actions:G.jsx(re,{size:`xs`,"aria-label":`Show`,data:Object.keys(Y),value:E,onChange:e=>p(e.target.value)}),children:G.jsx(f,{query:P,children:({instance:e})=>e&&G.jsxs(G.Fragment,{children:[G.jsx(`ol`,{className:S.history,children:e._history.nodes.toReversed().map(e=>G.jsx(te,{event:e,labels:r,fields:I(e)},e.cursor))}),G.jsx(l,{label:`Pages of the history`,summary:`${et(e._history.totalCount,`entry`,`entries`)}, newest first`,reversed:!0,size:X,page:e._history.pageInfo,onChange:h})]})})})}function te({event:e,labels:t,fields:n}){let r=e.data??{};return G.jsxs(`li`,{children:[G.jsxs(`div`,{className:S.head,children:[G.jsx(w,{size:`sm`,fw:600,className:`prose`,children:function(e,t,n){let r=t.clientEvent?n.task(t.activity??``,t.clientEvent):n.activity(t.activity??``),E=t.to?.includes(`, `)?t.to:G.jsx(K,{id:t.to}),p=t.to?`, and it went to ${n.activity(t.to)}`:``;switch(e){case`INSTANCE_STARTED`:return`Started`;case`INSTANCE_COMPLETED`:return`Completed`;case`INSTANCE_CANCELLED`:return t.how===`recalled`?`Recalled`:`Cancelled`;case`INSTANCE_FAILED`:return r?`Failed at ${r}`:`Failed`;case`INSTANCE_SUSPENDED`:return`Suspended`;case`INSTANCE_RESUMED`:return`Resumed`;case`INSTANCE_REPAIRED`:return t.how===`moved`?`Moved to ${r}`:`Tried again`;case`INSTANCE_MIGRATED`:return`Moved to version ${t.toVersion}`;case`ACTIVITY_STARTED`:return`${r} began`;case`ACTIVITY_COMPLETED`:return`${r} ended${t.outcome?`: ${C(t.outcome)}`:``}`;case`DATA_CHANGED`:return r?`Data changed at ${r}`:`Data changed`;case`ERROR_HANDLED`:return`An error${r&&` at ${r}`} was handled${p}`;case`ESCALATED`:return`A deadline${r&&` of ${r}`} passed${p}`;case`TASK_CREATED`:return`${r}: task made`;case`TASK_OPENED`:return`${r}: task taken`;case`TASK_RELEASED`:return`${r}: task ${t.how===`expired`?`released as its lease ran out`:`given back`}`;case`TASK_WITHDRAWN`:return`${r}: task withdrawn`;case`TASK_REASSIGNED`:return G.jsxs(G.Fragment,{children:[r,`: task `,t.how===`delegated`?`shared with`:`passed to`,` `,E]});case`TASK_UPDATED`:return G.jsxs(G.Fragment,{children:[r,`: `,it(t),` `,t.to&&E]});case`TASK_COMPLETED`:return G.jsxs(G.Fragment,{children:[r,`: `,t.to?`sent back to ${n.activity(t.to)}`:n.action(t.clientEvent??``,t.action??``),t.for&&`, for `,t.for&&G.jsx(K,{id:t.for})]});default:return C(e)}}(e.kind,r,t)}),G.jsxs(w,{size:`xs`,c:`dimmed`,children:[e.actor&&`${e.actor.name} · `,G.jsx(`time`,{dateTime:e.at,children:q(e.at)})]})]}),r.message&&G.jsx(w,{size:`sm`,c:`red`,className:`prose`,children:I(r.message)}),r.comment&&G.jsxs(w,{size:`sm`,className:`prose`,children:[`“`,r.comment,`”`]}),r.changes&&G.jsx(lt,{changes:r.changes,fields:n})]})}function lt({changes:e,fields:t}){return G.jsx(`dl`,{className:S.changes,children:Object.entries(e).map(([e,{before:n,after:r}])=>{let E=((e,n)=>t.find(t=>t.name===e)??{name:e,type:typeof n==`string`?`String`:`JSON`,list:!1})(e,r??n);return G.jsxs(`div`,{children:[G.jsx(`dt`,{children:y(E)}),G.jsxs(`dd`,{children:[n===void 0&&r===void 0&&G.jsx(`span`,{className:S.aside,children:`Set, but not recorded here`}),n!=null&&G.jsxs(G.Fragment,{children:[G.jsx(`del`,{children:G.jsx(i,{field:E,value:n})}),G.jsx(`span`,{className:S.aside,role:`img`,"aria-label":`changed to`,children:`→`})]}),r!==void 0&&G.jsx(`ins`,{children:G.jsx(i,{field:E,value:r})})]})]},e)})})}function ce({instance:{id:e,_process:t,_state:n,_canManage:r,_canRecall:E}}){let p=ct().data?.some(({name:e,canStart:n})=>e===t&&n),[h,P]=W.useState(),I=k(s,`Suspended. Its tasks are off the worklists.`),d=k(O,`Resumed.`),f=n!==`COMPLETED`&&n!==`CANCELLED`,a=()=>P(void 0),m=e=>ee(e);return G.jsxs(G.Fragment,{children:[p&&G.jsx(g,{component:b,href:`/start/${t}?copy=${e}`,variant:`default`,leftSection:G.jsx(V,{size:16,"aria-hidden":!0}),children:`Copy`}),E&&G.jsx(g,{variant:`default`,leftSection:G.jsx(tt,{size:16,"aria-hidden":!0}),onClick:()=>P(`recall`),children:`Recall`}),r&&G.jsxs(x,{position:`bottom-end`,children:[G.jsx(x.Target,{children:G.jsx(g,{variant:`default`,rightSection:G.jsx(L,{size:16,"aria-hidden":!0}),children:`Manage`})}),G.jsxs(x.Dropdown,{children:[G.jsx(x.Item,{leftSection:G.jsx(H,{size:16,"aria-hidden":!0}),onClick:()=>P(`edit`),children:`Edit data`}),G.jsx(x.Item,{leftSection:G.jsx(j,{size:16,"aria-hidden":!0}),onClick:()=>P(`goTo`),children:f?`Go to step`:`Reopen at a step`}),n===`SUSPENDED`&&G.jsx(x.Item,{leftSection:G.jsx(rt,{size:16,"aria-hidden":!0}),onClick:()=>d.mutate({id:e},{onError:m}),children:`Resume`}),f&&n!==`SUSPENDED`&&G.jsx(x.Item,{leftSection:G.jsx(U,{size:16,"aria-hidden":!0}),onClick:()=>I.mutate({id:e},{onError:m}),children:`Suspend`}),f&&G.jsx(x.Item,{color:`red`,leftSection:G.jsx(nt,{size:16,"aria-hidden":!0}),onClick:()=>P(`cancel`),children:`Cancel request`})]})]}),(h===`recall`||h===`cancel`)&&G.jsx(N,{id:e,recall:h===`recall`,onClose:a}),h===`edit`&&G.jsx(M,{id:e,onClose:a}),h===`goTo`&&G.jsx(A,{id:e,onClose:a})]})}var Z={parts:`_parts_1imib_1`,call:`_call_1imib_8`,waits:`_waits_1imib_12`},dt=_(`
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
`);function en(){let{id:e}=E(),t=d({...T.query(dt,{id:e},{exact:!0}),enabled:R(e)});return t.data?.instance?G.jsx(Q,{...t.data,instance:t.data.instance},e):G.jsx(a,{title:`Request`,back:{href:`/requests`,label:`Requests`},children:G.jsx(f,{query:t,children:()=>G.jsx(le,{what:`request`})})})}function Q({instance:e,worklist:t,routeslipForm:n}){let{id:r,_process:E}=e,P=D(E),j=oe().id===e._originator.id;ut(v,t.nodes.length>0?{after:t.eventCursor}:null,{onData:({worklistChanges:{taskId:e}})=>{(!e||t.nodes.some(t=>t.id===e))&&z(r)}});let I=n?.fields.filter(({definition:e})=>e.visible)??[],d=I.filter(({hidden:e})=>!e);return G.jsxs(a,{title:e._folio,status:G.jsx(ne,{state:e._state}),back:{href:j?`/requests`:`/requests?whose=all`,label:`Requests`},actions:G.jsx(ce,{instance:e}),description:G.jsxs(G.Fragment,{children:[G.jsx(ie,{component:b,href:`/processes/${E}`,inherit:!0,underline:`always`,c:`inherit`,children:P.process}),` · started by ${e._originator.name} `,G.jsx(c,{at:e._startedAt}),e._finishedAt&&` · finished `,e._finishedAt&&G.jsx(c,{at:e._finishedAt})]}),children:[G.jsx(F,{instance:e}),e._state===`SUSPENDED`&&G.jsx(p,{color:`orange`,radius:`lg`,role:`status`,icon:G.jsx(U,{"aria-hidden":!0}),children:`Nobody can work on this request until someone who manages it resumes it.`}),t.nodes.map(e=>G.jsx(p,{color:`blue`,radius:`lg`,role:`status`,py:`xs`,classNames:{wrapper:Z.call},icon:G.jsx(ae,{"aria-hidden":!0}),children:G.jsxs(h,{justify:`space-between`,gap:`xs`,children:[G.jsxs(`span`,{children:[G.jsx(`b`,{children:P.activity(e._activity)}),` is waiting for you.`]}),G.jsx(g,{component:b,href:`/tasks/${e.id}`,size:`xs`,children:`Open the task`})]})},e.id)),G.jsxs(`div`,{className:Z.parts,children:[G.jsx(`div`,{children:G.jsx(o,{title:`Details`,children:d.length>0?G.jsx(de,{fields:d.map(({definition:e})=>e),values:Object.fromEntries(d.map(e=>[e.definition.name,e.value]))}):G.jsx(w,{c:`dimmed`,children:`It has no data to show.`})})}),G.jsx(`div`,{"data-area":`slip`,children:G.jsxs(o,{title:`Routing slip`,children:[G.jsx(B,{id:r}),G.jsx(tn,{waits:e._waits,labels:P})]})}),G.jsx(`div`,{children:G.jsx(o,{title:`Route`,actions:G.jsxs(w,{size:`xs`,c:`dimmed`,children:[`Version `,e._version]}),children:G.jsx(ue,{graph:e._diagram,path:!0})})}),G.jsx(`div`,{children:G.jsx(st,{id:r,process:E,fields:I.map(({definition:e})=>e)})})]})]})}var $={wait:``,http:` for another system`,join:` for the other branches`,precede:` until its condition holds`};function tn({waits:e,labels:t}){let n=e.map(({name:e,activity:n,until:r})=>{let E=Object.hasOwn($,e)?$[e]:` for ${C(e)}`;return`${n?t.activity(n):`It`} waits${E}${r?` until ${q(r)}`:``}.`});return n.length===0?null:G.jsx(se,{gap:4,mt:`md`,pt:`sm`,className:Z.waits,children:[...new Set(n)].map(e=>G.jsx(w,{size:`sm`,c:`dimmed`,className:`prose`,children:e},e))})}export{en as default};