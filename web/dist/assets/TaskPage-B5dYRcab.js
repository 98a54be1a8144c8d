import{t as l}from"./Alert-ZcGkLu4J.js";import{$t as _,Br as E,Ft as te,Gr as i,Gt as x,It as M,Jt as s,Kt as C,Mt as e,Nr as u,Nt as T,O,On as p,Qt as m,Vr as h,W,Yr as t,Yt as v,_n as R,_t as S,a,b,c,ct as w,d,dr as ee,f,gn as D,hr as n,ii as r,ir as k,jt as ne,k as re,lt as A,mt as ie,n as ae,nt as j,o,or as N,pn as P,pr as F,qr as oe,s as se,u as ce,un as I,ut,wn as L,xr as ue,y,yt as de,z as et,zt as z}from"./index-BTJab30f.js";import{n as tt,t as nt}from"./useForm-DC_KVx1g.js";import{a as rt,n as it}from"./SlipTimeline-DHt95TH6.js";import{a as at}from"./Value-_BGPik1W.js";import{t as B}from"./Textarea-DbLtab5i.js";import{n as ot,t as st}from"./PrincipalPicker-Be7p5qD9.js";import{n as ct,r as lt}from"./typed-BgLX9rTD.js";import{t as le}from"./TypedInput-DJ8si0mB.js";import{t as dt}from"./FormDialog-D4rNx7pQ.js";var[en,tn]=oe(`List component was not found in tree`),V={root:`m_abbac491`,item:`m_abb6bec2`,itemWrapper:`m_75cd9f71`,itemIcon:`m_60f83e5b`},H=n(),U=N(e=>{let{classNames:t,className:n,style:r,styles:i,vars:x,icon:M,children:s,mod:C,...l}=F(`ListItem`,null,e),u=tn(),T=M||u.icon,O={classNames:t,styles:i};return H.jsx(k,{...u.getStyles(`item`,{...O,className:n,style:r}),component:`li`,mod:[{"with-icon":!!T,centered:u.center},C],...l,children:H.jsxs(`div`,{...u.getStyles(`itemWrapper`,O),children:[T&&H.jsx(`span`,{...u.getStyles(`itemIcon`,O),children:T}),H.jsx(`span`,{...u.getStyles(`itemLabel`,O),children:s})]})})});U.classes=V,U.displayName=`@mantine/core/ListItem`;var nn={type:`unordered`},g=ue((e,{size:t,spacing:n})=>({root:{"--list-fz":E(t),"--list-lh":h(t),"--list-spacing":i(n)}})),G=N(e=>{let t=F(`List`,nn,e),{classNames:n,className:r,style:i,styles:x,unstyled:M,vars:s,children:C,type:l,withPadding:u,icon:T,spacing:O,center:p,listStyleType:m,mod:h,attributes:W,..._}=t,v=ee({name:`List`,classes:V,props:t,className:r,style:i,classNames:n,styles:x,unstyled:M,attributes:W,vars:s,varsResolver:g});return H.jsx(en,{value:{center:p,icon:T,getStyles:v},children:H.jsx(k,{...v(`root`,{style:{listStyleType:m}}),component:l===`unordered`?`ul`:`ol`,mod:[{"with-padding":u,type:T?`none`:m},h],..._,children:C})})});G.classes=V,G.varsResolver=g,G.displayName=`@mantine/core/List`,G.Item=U;var rn=e(`outline`,`external-link`,`ExternalLink`,[[`path`,{d:`M12 6h-6a2 2 0 0 0 -2 2v10a2 2 0 0 0 2 2h10a2 2 0 0 0 2 -2v-6`,key:`svg-0`}],[`path`,{d:`M11 13l9 -9`,key:`svg-1`}],[`path`,{d:`M15 4h5v5`,key:`svg-2`}]]),K=e(`outline`,`info-circle`,`InfoCircle`,[[`path`,{d:`M3 12a9 9 0 1 0 18 0a9 9 0 0 0 -18 0`,key:`svg-0`}],[`path`,{d:`M12 9h.01`,key:`svg-1`}],[`path`,{d:`M11 12h1v4h1`,key:`svg-2`}]]),q=r(t(),1),J={columns:`_columns_10rgl_1`,actions:`_actions_10rgl_13`},Y=new Map;function X(e){let t=e._draft;return{edits:t?.data??{},comment:t?.comment??``}}var an=e=>Y.get(e.id)??X(e),on=e=>Y.delete(e.id);function sn({id:e},{edits:t,comment:n},r){q.useEffect(()=>{r?Y.set(e,{edits:t,comment:n}):Y.delete(e)},[e,t,n,r]),u(`beforeunload`,e=>{r&&e.preventDefault()})}var cn=A(`
  mutation SaveDraft($id: ID!, $data: JSON, $comment: String) {
    taskSave(id: $id, data: $data, comment: $comment) {
      id
    }
  }
`);function ln({task:e,blank:t,form:n,computed:r,firstComment:i,revision:x,onConflict:s}){let[l,u]=q.useState(i),[T,h]=q.useState(()=>JSON.stringify(X(e))),W={edits:n.edits,comment:l},_=JSON.stringify(W)!==T,v=x!==void 0;sn(e,W,_&&v);let R=async(e,t)=>{let r=[`CONFLICT`,`FORBIDDEN`,`NOT_FOUND`].includes(C(e)??``);!n.refuse(e)&&!(r&&await s())&&b(e,t)},S=m({mutationFn:async r=>{let i=await n.prepare({action:r.name,confirmed:r.require});if(!i)return;let s=t.fields.filter(({name:t,definition:n})=>Object.hasOwn(X(e).edits,t)&&n.visible),C=Object.fromEntries(s.map(({name:e,value:t})=>[e,t]));await z.request(ce,{id:e.id,action:r.name,data:{...C,...i},comment:l.trim(),revision:x}),on(e),y(`${j(r)}: done for ${e._folio}.`),M(f())},onError:(e,t)=>R(e,`${j(t)} was not done`)}),a=m({mutationFn:async()=>{let t=n.prepareDraft();t&&(await z.request(cn,{id:e.id,data:t,comment:l}),h(JSON.stringify(W)),y(`Your draft is saved. The task is yours until you finish or release it.`))},onError:e=>R(e,`The draft was not saved`)}),c=t.clientEvent?.actions??[],w=O().get(`action`),d=c.find(({name:e})=>e===w),ee=q.useEffectEvent(()=>{d&&n.prepare({action:d.name,confirmed:d.require}).catch(b)});if(q.useEffect(()=>ee(),[]),!v&&Object.keys(n.edits).length===0&&!l)return null;let E=S.isPending||a.isPending||n.uploading;return H.jsx(o,{title:v?`Your response`:`What you typed`,children:H.jsxs(I,{children:[H.jsx(tt,{form:n,computed:r}),H.jsx(B,{label:`Comment`,placeholder:`Optional. Everyone who follows this request can read it.`,autosize:!0,minRows:2,maxRows:10,value:l,onChange:({currentTarget:e})=>u(e.value)}),v&&H.jsxs(p,{gap:`xs`,className:J.actions,children:[c.map(e=>H.jsx(D,{variant:e===(d??c[0])?`filled`:`default`,loading:S.isPending&&S.variables.name===e.name,disabled:n.uploading,onClick:()=>E||S.mutate(e),children:j(e)},e.name)),H.jsx(D,{variant:`subtle`,color:`gray`,ml:`auto`,loading:a.isPending,onClick:()=>E||a.mutate(),children:`Save draft`})]})]})})}var Z=H.jsx(ne,{size:18,"aria-hidden":!0});function un({task:{_status:e,_owner:t,_instance:n}},r){let i=t?.id===r?`You have`:`${t?.name??`Someone`} has`;return e===`COMPLETED`?`${i} completed this task`:e===`WITHDRAWN`?`This task was withdrawn`:n._state===`SUSPENDED`?`This request is on hold`:t&&t.id!==r?`${i} taken this task`:`This task is someone else's`}function dn({work:e,lost:t,wasMine:n}){let r=un(e,ie().id);return H.jsx(l,{color:n?`orange`:`gray`,radius:`lg`,icon:n?Z:H.jsx(K,{size:18,"aria-hidden":!0}),title:t?`Someone else was first, or the task was withdrawn`:r,children:H.jsxs(I,{gap:`xs`,align:`start`,children:[H.jsxs(L,{size:`sm`,children:[`There is nothing for you to do here now.`,n&&` Anything that you typed is still below.`]}),H.jsx(D,{component:T,href:f(),variant:`default`,size:`xs`,children:`Back to the inbox`})]})})}var Q=e=>e.length>120?`${e.slice(0,120)}…`:e||`nothing`;function er({before:e,after:t,onSeen:n}){let r=t.fields.flatMap(({name:t,definition:n,value:r})=>{let i=e.fields.find(e=>e.name===t)?.value??null;return JSON.stringify(i)===JSON.stringify(r)?[]:[`${j(n)}: from ${Q(W(n,i))} to ${Q(W(n,r))}`]});return H.jsx(l,{color:`orange`,radius:`lg`,icon:Z,title:`The data changed while you had this open`,children:H.jsxs(I,{gap:`xs`,align:`start`,children:[H.jsx(G,{size:`sm`,className:`prose`,children:r.map(e=>H.jsx(G.Item,{children:e},e))}),H.jsx(L,{size:`sm`,children:`Nothing has been sent, and what you typed is kept. Check it, and then choose your action.`}),H.jsx(D,{variant:`default`,size:`xs`,onClick:n,children:`I have seen this`})]})})}var tr=A(`
  mutation OpenTask($id: ID!) {
    taskOpen(id: $id) {
      id
    }
  }
`),nr=A(`
  mutation ReleaseTask($id: ID!) {
    taskRelease(id: $id) {
      id
    }
  }
`),rr=A(`
  mutation SleepTask($id: ID!, $at: DateTime) {
    taskSleep(id: $id, until: $at) {
      id
    }
  }
`),ir=A(`
  mutation SetTaskDue($id: ID!, $at: DateTime) {
    taskSetDue(id: $id, at: $at) {
      id
    }
  }
`),ar=A(`
  mutation RedirectTask($id: ID!, $to: String!, $comment: String) {
    taskRedirect(id: $id, to: $to, comment: $comment) {
      id
    }
  }
`),or=A(`
  mutation DelegateTask($id: ID!, $to: String!, $comment: String) {
    taskDelegate(id: $id, to: $to, comment: $comment) {
      id
    }
  }
`),sr=A(`
  mutation AddTaskApprover($id: ID!, $to: String!) {
    taskAddApprover(id: $id, user: $to) {
      id
    }
  }
`),cr=A(`
  mutation SendTaskBack($id: ID!, $to: String, $comment: String) {
    taskSendBack(id: $id, activity: $to, comment: $comment) {
      id
    }
  }
`),lr={OPEN:{label:`Take`,run:({id:e})=>z.request(tr,{id:e}),done:`The task is yours, and off your colleagues' inboxes.`},RELEASE:{label:`Release`,run:({id:e})=>z.request(nr,{id:e}),done:`The task is available again.`},WAKE:{label:`Wake`,run:({id:e})=>z.request(d,{id:e}),done:`The task is back in the inbox.`},SLEEP:{label:`Snooze`,dialog:{says:`The task leaves your inbox until then or, with no time, until you wake it. Its deadline runs on.`,asks:`moment`,field:`Until`},run:({id:e,at:t})=>z.request(rr,{id:e,at:t}),done:`The task is snoozed.`,leaves:!0},REDIRECT:{label:`Hand over`,dialog:{says:`They get the task instead of those who have it now.`,asks:`principal`,field:`To`,comment:!0},run:({id:e,to:t,comment:n})=>z.request(ar,{id:e,to:t,comment:n}),done:`The task is handed over.`,leaves:!0},DELEGATE:{label:`Share`,dialog:{says:`They get the task too, and whoever is first does it.`,asks:`principal`,field:`With`,comment:!0},run:({id:e,to:t,comment:n})=>z.request(or,{id:e,to:t,comment:n}),done:`The task is shared.`},ADD_APPROVER:{label:`Add an approver`,dialog:{says:`They get a say of their own in this step.`,asks:`user`,field:`Person`},run:({id:e,to:t})=>z.request(sr,{id:e,to:t}),done:`The approver is added.`},SEND_BACK:{label:`Send back`,dialog:{says:`The request returns to an earlier step, and goes on from there.`,asks:`activity`,field:`To`,comment:!0},run:({id:e,to:t,comment:n})=>z.request(cr,{id:e,to:t,comment:n}),done:`The request is sent back.`,leaves:!0},SET_DUE:{label:`Move the deadline`,dialog:{says:`With no time, the task has no deadline.`,asks:`moment`,field:`Due`},run:({id:e,at:t})=>z.request(ir,{id:e,at:t}),done:`The deadline is moved.`}};function ur({work:e,refresh:t}){let[n,r]=q.useState(),i=async(n,i={})=>{await n.run({id:e.task.id,to:``,at:null,comment:``,...i}),y(n.done),r(void 0),n.leaves?M(f()):t()},x=e.form.operations.flatMap(e=>lr[e]??[]);return x.length===0?null:H.jsxs(H.Fragment,{children:[H.jsxs(P,{position:`bottom-end`,children:[H.jsx(P.Target,{children:H.jsx(D,{variant:`default`,"aria-label":`More for this task`,rightSection:H.jsx(rt,{size:15,"aria-hidden":!0}),children:`More`})}),H.jsx(P.Dropdown,{miw:180,children:x.map(e=>H.jsxs(P.Item,{onClick:()=>e.dialog?r(e):void i(e).catch(b),children:[e.label,e.dialog&&`…`]},e.label))})]}),n?.dialog&&H.jsx(ei,{label:n.label,...n.dialog,work:e,run:e=>i(n,e),close:()=>r(void 0)})]})}function dr(e){let t=new Date;return t.setDate(t.getDate()+e),t.setHours(9,0,0,0),t.toISOString()}function ei({label:e,says:t,asks:n,field:r,comment:i,work:M,run:C,close:l}){let{sendBackTo:u}=M.form,[T,O]=q.useState(()=>n===`moment`?dr(1):n===`activity`?u[0]?.name:null),[h,W]=q.useState(``),{mutate:_,isPending:R,error:S,reset:a}=m({mutationFn:async()=>{if(ct(T))throw Error(T._problem);if(!T&&n!==`moment`)throw Error(lt);await C({to:T,at:T,comment:h.trim()})}}),b={label:r,error:S&&(S instanceof x?s(S):v(S)),value:T,onChange:e=>{O(e),a()}};return H.jsxs(dt,{title:e,confirm:e,pending:R,onSubmit:_,onClose:l,children:[H.jsx(L,{size:`sm`,c:`dimmed`,children:t}),n===`moment`?H.jsxs(`div`,{children:[H.jsx(le,{...b,type:`DateTime`}),H.jsx(p,{gap:6,mt:8,children:Object.entries({Tomorrow:1,"In 3 days":3,"In a week":7}).map(([e,t])=>H.jsx(D,{variant:`default`,size:`xs`,onClick:()=>b.onChange(dr(t)),children:e},e))})]}):n===`activity`?H.jsx(ot,{...b,allowDeselect:!1,data:u.map(e=>({value:e.name,label:j(e)}))}):H.jsx(st,{...b,groups:n===`principal`,"data-autofocus":!0}),i&&H.jsx(B,{label:`Comment`,placeholder:`Optional`,rows:2,value:h,onChange:({currentTarget:e})=>W(e.value)})]})}var ti=A(`
  query Task($task: ID!) {
    worklist(first: 0) {
      eventCursor
    }
    task(id: $task) {
      id
      _folio
      _process
      _status
      _owner {
        id
        name
      }
      _instructions
      _url(platform: "WEB")
      _createdAt
      _dueAt
      _draft
      _instance {
        id
        _state
        _originator {
          name
        }
      }
    }
    routeslipForm(task: $task) {
      ...Form
      operations
      sendBackTo {
        name
        label
      }
      clientEvent {
        name
        label
        description
        edit
        actions {
          name
          label
          require
        }
      }
    }
  }
`),$=e=>e?.task&&e.routeslipForm?{task:e.task,form:e.routeslipForm}:void 0;function ni(){let{id:e=``}=te();return H.jsx(ri,{id:e},e)}function ri({id:e}){let t=function(e){let t=_({...z.query(ti,{task:e},{exact:!0}),gcTime:0}),[n,r]=q.useState();!n&&t.data&&r(t.data.worklist.eventCursor);let i=()=>void t.refetch();return ut(ae,n?{after:n}:null,{onGap:i,onData:({worklistChanges:{taskId:t}})=>{t&&t!==e||i()}}),t}(e),[n,r]=q.useState(t.data);$(t.data)&&t.data!==n&&r(t.data);let i=$(n);return i?H.jsx(ii,{work:i,lost:!$(t.data),refresh:async()=>$((await t.refetch()).data)}):H.jsx(a,{title:`Task`,back:{href:f(),label:`Inbox`},children:H.jsx(S,{query:t,children:()=>H.jsx(de,{what:`task`})})})}function ii({work:e,lost:t,refresh:n}){let{task:r}=e,i=!t&&e.form.operations.includes(`ACT`),[x,M]=q.useState(i?e.form:void 0);i&&e.form!==x&&M(e.form);let s=x??e.form,[C,u]=q.useState({revision:s.revision,since:s}),[O]=q.useState(()=>an(r)),p=nt({task:r.id},s,{initial:O.edits,live:i}),m=w().data?.find(({name:e})=>e===r._process),h=s.clientEvent,W=r._instructions??h?.description,_=re(r._url),v=p.fields.some(({field:e,editable:t})=>t&&h?.edit.includes(e.name)),S=p.fields.filter(({field:e,value:t,editable:n})=>!n&&!et(t)&&!(v&&e.computed)),b=r._owner?.id===ie().id?`Taken by you`:`Taken by ${r._owner?.name??``}`;return H.jsx(a,{title:r._folio,back:{href:f(),label:`Inbox`},status:!t&&H.jsxs(H.Fragment,{children:[e.form.operations.length>0&&H.jsx(se,{at:r._dueAt}),r._status===`OPEN`&&H.jsx(R,{color:`blue`,children:b}),r._status===`SLEEPING`&&H.jsx(R,{color:`gray`,children:`Snoozed`})]}),description:H.jsxs(H.Fragment,{children:[[j(m??{name:r._process}),h&&j(h),`from ${r._instance._originator.name}`].join(` · `),` ·`,` `,H.jsx(c,{at:r._createdAt})]}),actions:!t&&H.jsx(ur,{work:e,refresh:n}),children:H.jsxs(`div`,{className:J.columns,children:[H.jsxs(I,{miw:0,children:[!i&&H.jsx(dn,{work:e,lost:t,wasMine:!!x}),i&&C.since.revision!==s.revision&&H.jsx(er,{before:C.since,after:s,onSeen:()=>u({revision:s.revision,since:s})}),(!!W||_)&&H.jsx(l,{role:`note`,variant:`light`,icon:H.jsx(K,{size:18,"aria-hidden":!0}),radius:`lg`,children:H.jsxs(I,{gap:`xs`,align:`start`,children:[W&&H.jsx(L,{size:`sm`,className:`prose`,children:W}),_&&H.jsxs(D,{component:`a`,href:_.href,target:`_blank`,rel:`noopener noreferrer`,variant:`default`,size:`xs`,maw:`100%`,rightSection:H.jsx(rn,{size:14,"aria-hidden":!0}),children:[`Open the form on `,_.host]})]})}),S.length>0&&H.jsx(o,{title:`Details`,children:H.jsx(at,{fields:S.map(({field:e})=>e),values:Object.fromEntries(S.map(({field:e,value:t})=>[e.name,t]))})}),x&&H.jsx(ln,{task:r,blank:x,form:p,computed:v,firstComment:O.comment,revision:i?C.revision:void 0,onConflict:async()=>{let e=await n();return e&&u({...C,revision:e.form.revision}),window.scrollTo({top:0}),!e?.form.operations.includes(`ACT`)||e.form.revision!==C.revision}})]}),!t&&H.jsx(o,{title:`Routing slip`,actions:H.jsx(D,{component:T,href:`/instances/${r._instance.id}`,variant:`subtle`,size:`compact-sm`,children:`View request`}),children:H.jsx(it,{instance:r._instance.id})})]})})}export{ni as default};