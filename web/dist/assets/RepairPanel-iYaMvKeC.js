import{At as e,Cn as t,Dn as T,Gt as r,Jr as i,Jt as a,Qt as o,Rt as s,Yt as c,Zt as l,_t as u,b,dn as f,hn as p,jt as m,kn as h,ln as g,lt as _,mr as v,nt as x,ri as d,y,yt as S}from"./index-BCUMBc_N.js";import{t as C}from"./Modal-BS-0ahPL.js";import{t as w}from"./Alert-BXwSZf8j.js";import{n,r as E,t as D}from"./useForm-DxJLb924.js";import{t as O}from"./Textarea-Cr008WUt.js";import{n as k}from"./labels-C6DW-DLY.js";var A=m(`outline`,`chevron-left`,`ChevronLeft`,[[`path`,{d:`M15 6l-6 6l6 6`,key:`svg-0`}]]),j=m(`outline`,`chevron-right`,`ChevronRight`,[[`path`,{d:`M9 6l6 6l-6 6`,key:`svg-0`}]]),M=m(`outline`,`chevrons-left`,`ChevronsLeft`,[[`path`,{d:`M11 7l-5 5l5 5`,key:`svg-0`}],[`path`,{d:`M17 7l-5 5l5 5`,key:`svg-1`}]]),N=m(`outline`,`chevrons-right`,`ChevronsRight`,[[`path`,{d:`M7 7l5 5l-5 5`,key:`svg-0`}],[`path`,{d:`M13 7l5 5l-5 5`,key:`svg-1`}]]),P=d(i(),1),F=v();function I(e,t){let[T,r]=P.useState();return[T?.list===e?T.window:t,t=>r({list:e,window:t})]}function L({label:e,summary:r,size:i,page:a,reversed:o=!1,onChange:s}){let c=[{possible:a.hasPreviousPage,window:{first:i}},{possible:a.hasPreviousPage,window:{last:i,before:a.startCursor}},{possible:a.hasNextPage,window:{first:i,after:a.endCursor}},{possible:a.hasNextPage,window:{last:i}}],l=Object.entries({First:M,Previous:A,Next:j,Last:N});return F.jsxs(T,{component:`nav`,"aria-label":e,justify:`space-between`,mt:`sm`,children:[F.jsx(t,{size:`sm`,c:`dimmed`,role:`status`,children:r}),(a.hasNextPage||a.hasPreviousPage)&&F.jsx(h.Group,{children:l.map(([e,t],T)=>{let r=c.at(o?-1-T:T);return F.jsx(h,{variant:`default`,size:`lg`,"aria-label":`${e} page`,disabled:!r?.possible,onClick:()=>r&&s(r.window),children:F.jsx(t,{size:16,"aria-hidden":!0})},e)})})]})}var R=_(`
  mutation Recall($id: ID!, $comment: String) {
    instanceRecall(id: $id, comment: $comment) {
      id
    }
  }
`),z=_(`
  mutation Cancel($id: ID!, $comment: String) {
    instanceCancel(id: $id, comment: $comment) {
      id
    }
  }
`),B=_(`
  mutation Suspend($id: ID!) {
    instanceSuspend(id: $id) {
      id
    }
  }
`),V=_(`
  mutation Resume($id: ID!) {
    instanceResume(id: $id) {
      id
    }
  }
`),H=_(`
  mutation RetryInstance($id: ID!) {
    instanceRetry(id: $id) {
      _state
    }
  }
`),U=_(`
  mutation GoTo($id: ID!, $activity: String!, $comment: String) {
    instanceGoTo(id: $id, activity: $activity, comment: $comment) {
      id
    }
  }
`);function W(e,t){return l({mutationFn:t=>s.request(e,t),onSuccess:()=>t&&y(t),onSettled:()=>void s.refresh()})}function G({title:e,explanation:r,confirm:i,color:o,command:s,onConfirm:c,onClose:l,children:u}){let[b,f]=P.useState(``);return F.jsx(C,{opened:!0,onClose:l,title:e,children:F.jsx(`form`,{onSubmit:e=>{e.preventDefault(),c(b.trim()||null)},children:F.jsxs(g,{children:[F.jsx(t,{size:`sm`,children:r}),u,F.jsx(O,{label:`Comment`,description:`It is kept in the history.`,rows:3,value:b,onChange:e=>f(e.target.value)}),s.error&&F.jsx(w,{color:`red`,children:a(s.error)}),F.jsxs(T,{justify:`end`,children:[F.jsx(p,{variant:`default`,onClick:l,children:`Back`}),F.jsx(p,{type:`submit`,color:o,loading:s.isPending,children:i})]})]})})})}function K({id:e,recall:t=!1,onClose:T}){let r=W(t?R:z,t?`Recalled.`:`Cancelled.`),i=t?`Recall`:`Cancel`;return F.jsx(G,{title:`${i} this request?`,explanation:`It ends now, and its open tasks are withdrawn. What has been done stays in its history.`,confirm:`${i} request`,color:`red`,command:r,onConfirm:t=>r.mutate({id:e,comment:t},{onSuccess:T}),onClose:T})}var q=_(`
  query Steps($id: ID!) {
    instance(id: $id) {
      _diagram {
        steps {
          name
          label
        }
      }
    }
  }
`);function J({id:e,onClose:t}){let T=W(U,`Moved.`),[r,i]=P.useState(``),{data:c,error:l}=o(s.query(q,{id:e})),u=c?.instance?._diagram.steps.map(e=>({value:e.name,label:x(e)}))??[];return F.jsx(G,{title:`Go to another step`,explanation:`The open tasks are withdrawn, and the request goes on at this step. A finished request is opened again.`,confirm:`Go to step`,command:T,onConfirm:i=>T.mutate({id:e,activity:r,comment:i},{onSuccess:t}),onClose:t,children:F.jsx(f,{label:`Step`,required:!0,"data-autofocus":!0,error:l&&a(l),data:[{value:``,label:`Choose a step`},...u],value:r,onChange:e=>i(e.target.value)})})}var Y=_(`
  mutation UpdateInstance($id: ID!, $data: JSON!, $revision: Int) {
    instanceUpdate(id: $id, data: $data, revision: $revision) {
      id
    }
  }
`);function X({id:e,onClose:t}){let T=o({...s.query(E,{instance:e},{exact:!0}),staleTime:`static`,gcTime:0});return F.jsx(C,{opened:!0,onClose:t,title:`Edit data`,size:`xl`,closeOnClickOutside:!1,children:F.jsx(u,{query:T,children:({routeslipForm:r})=>r?F.jsx(Z,{id:e,blank:r,reread:T.refetch,onClose:t}):F.jsx(S,{what:`request`})})})}function Z({id:e,blank:i,reread:o,onClose:c}){let u=D({instance:e},i),b=l({mutationFn:async()=>{let t=await u.prepare();t&&(await s.request(Y,{id:e,data:t,revision:i.revision}),y(`The data is saved.`),c(),s.refresh())},onError:e=>r(e)===`CONFLICT`?o():u.refuse(e)});return F.jsxs(g,{children:[F.jsx(t,{size:`sm`,c:`dimmed`,children:`Each change is kept in the history under your name.`}),F.jsx(n,{form:u}),r(b.error)===`CONFLICT`?F.jsx(w,{color:`orange`,children:`The data has changed meanwhile. The form now shows it, with what you typed. Check it, and save again.`}):b.error&&r(b.error)!==`BAD_USER_INPUT`&&F.jsx(w,{color:`red`,children:a(b.error)}),F.jsxs(T,{justify:`end`,children:[F.jsx(p,{variant:`default`,onClick:c,children:`Back`}),F.jsx(p,{loading:b.isPending,disabled:u.uploading,onClick:()=>b.mutate(),children:`Save`})]})]})}_(`
  fragment Repair on Instance {
    id
    _process
    _canManage
    _errors {
      message
      activity
    }
  }
`);function Q({instance:r}){let{id:i,_errors:a}=r,o=k(r._process),[s,l]=P.useState(),u=W(H),f=()=>l(void 0);return a.length===0?null:F.jsxs(w,{color:`red`,radius:`lg`,icon:F.jsx(e,{"aria-hidden":!0}),title:`This request has stopped`,children:[F.jsxs(g,{gap:`xs`,children:[a.map(({message:e,activity:T},r)=>F.jsxs(t,{size:`sm`,className:`prose`,children:[T&&F.jsxs(`b`,{children:[o.activity(T),`: `]}),c(e)]},r)),r._canManage?F.jsxs(T,{gap:`xs`,children:[F.jsx(p,{size:`xs`,color:`red`,loading:u.isPending,onClick:()=>void u.mutateAsync({id:i}).then(({instanceRetry:e})=>{e._state===`ERROR`?b(`Mend the cause first, or go to another step.`,`It failed again`):y(`It is under way again.`)},b),children:`Retry`}),F.jsx(p,{size:`xs`,variant:`default`,onClick:()=>l(`edit`),children:`Edit data`}),F.jsx(p,{size:`xs`,variant:`default`,onClick:()=>l(`goTo`),children:`Go to step`})]}):F.jsx(t,{size:`sm`,children:`Nothing is lost. Ask an administrator, or someone who manages this process, to repair it.`})]}),s===`edit`&&F.jsx(X,{id:i,onClose:f}),s===`goTo`&&F.jsx(J,{id:i,onClose:f})]})}export{V as a,W as c,j as d,J as i,L as l,X as n,H as o,K as r,B as s,Q as t,I as u};