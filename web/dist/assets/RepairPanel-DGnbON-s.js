import{$t as e,An as t,Kt as n,Mt as r,On as i,Qt as a,Xt as o,Yr as s,Yt as c,_t as l,b,fn as d,gn as f,hr as p,ii as m,jt as h,lt as g,nt as _,un as v,wn as u,y,yt as x,zt as S}from"./index-BTJab30f.js";import{t as C}from"./Modal-C70Oj5e_.js";import{t as w}from"./Alert-ZcGkLu4J.js";import{n as T,r as E,t as D}from"./useForm-DC_KVx1g.js";import{t as O}from"./Textarea-DbLtab5i.js";import{n as k}from"./labels-ChBI5FPk.js";import{t as A}from"./FormDialog-D4rNx7pQ.js";var j=r(`outline`,`chevron-left`,`ChevronLeft`,[[`path`,{d:`M15 6l-6 6l6 6`,key:`svg-0`}]]),M=r(`outline`,`chevron-right`,`ChevronRight`,[[`path`,{d:`M9 6l6 6l-6 6`,key:`svg-0`}]]),N=r(`outline`,`chevrons-left`,`ChevronsLeft`,[[`path`,{d:`M11 7l-5 5l5 5`,key:`svg-0`}],[`path`,{d:`M17 7l-5 5l5 5`,key:`svg-1`}]]),P=r(`outline`,`chevrons-right`,`ChevronsRight`,[[`path`,{d:`M7 7l5 5l-5 5`,key:`svg-0`}],[`path`,{d:`M13 7l5 5l-5 5`,key:`svg-1`}]]),F=m(s(),1),I=p();g(`
  fragment Paging on PageInfo {
    hasNextPage
    hasPreviousPage
    startCursor
    endCursor
  }
`);function L(e,t){let[n,r]=F.useState();return[n?.list===e?n.window:t,t=>r({list:e,window:t})]}function R({label:e,summary:n,size:r,page:a,reversed:o=!1,onChange:s}){let c=[{possible:a.hasPreviousPage,window:{first:r}},{possible:a.hasPreviousPage,window:{last:r,before:a.startCursor}},{possible:a.hasNextPage,window:{first:r,after:a.endCursor}},{possible:a.hasNextPage,window:{last:r}}],l=Object.entries({First:N,Previous:j,Next:M,Last:P});return I.jsxs(i,{component:`nav`,"aria-label":e,justify:`space-between`,mt:`sm`,children:[I.jsx(u,{size:`sm`,c:`dimmed`,role:`status`,children:n}),(a.hasNextPage||a.hasPreviousPage)&&I.jsx(t.Group,{children:l.map(([e,n],r)=>{let i=c.at(o?-1-r:r);return I.jsx(t,{variant:`default`,size:`lg`,"aria-label":`${e} page`,disabled:!i?.possible,onClick:()=>i&&s(i.window),children:I.jsx(n,{size:16,"aria-hidden":!0})},e)})})]})}var z=g(`
  mutation Recall($id: ID!, $comment: String) {
    instanceRecall(id: $id, comment: $comment) {
      id
    }
  }
`),B=g(`
  mutation Cancel($id: ID!, $comment: String) {
    instanceCancel(id: $id, comment: $comment) {
      id
    }
  }
`),V=g(`
  mutation Suspend($id: ID!) {
    instanceSuspend(id: $id) {
      id
    }
  }
`),H=g(`
  mutation Resume($id: ID!) {
    instanceResume(id: $id) {
      id
    }
  }
`),U=g(`
  mutation RetryInstance($id: ID!) {
    instanceRetry(id: $id) {
      _state
    }
  }
`),W=g(`
  mutation GoTo($id: ID!, $activity: String!, $comment: String) {
    instanceGoTo(id: $id, activity: $activity, comment: $comment) {
      id
    }
  }
`);function G(e,t){return a({mutationFn:t=>S.request(e,t),onSuccess:()=>t&&y(t),onSettled:()=>void S.refresh()})}function K({explanation:e,command:t,onConfirm:n,children:r,...i}){let[a,o]=F.useState(``);return I.jsxs(A,{...i,pending:t.isPending,error:t.error,onSubmit:()=>n(a.trim()||null),children:[I.jsx(u,{size:`sm`,children:e}),r,I.jsx(O,{label:`Comment`,description:`It is kept in the history.`,rows:3,value:a,onChange:e=>o(e.target.value)})]})}function q({id:e,recall:t=!1,onClose:n}){let r=G(t?z:B,t?`Recalled.`:`Cancelled.`),i=t?`Recall`:`Cancel`;return I.jsx(K,{title:`${i} this request?`,explanation:`It ends now, and its open tasks are withdrawn. What has been done stays in its history.`,confirm:`${i} request`,color:`red`,command:r,onConfirm:t=>r.mutate({id:e,comment:t},{onSuccess:n}),onClose:n})}var J=g(`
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
`);function Y({id:t,onClose:n}){let r=G(W,`Moved.`),[i,a]=F.useState(``),{data:o,error:s}=e(S.query(J,{id:t})),l=o?.instance?._diagram.steps.map(e=>({value:e.name,label:_(e)}))??[];return I.jsx(K,{title:`Go to another step`,explanation:`The open tasks are withdrawn, and the request goes on at this step. A finished request is opened again.`,confirm:`Go to step`,command:r,onConfirm:e=>r.mutate({id:t,activity:i,comment:e},{onSuccess:n}),onClose:n,children:I.jsx(d,{label:`Step`,required:!0,"data-autofocus":!0,error:s&&c(s),data:[{value:``,label:`Choose a step`},...l],value:i,onChange:e=>a(e.target.value)})})}var X=g(`
  mutation UpdateInstance($id: ID!, $data: JSON!, $revision: Int) {
    instanceUpdate(id: $id, data: $data, revision: $revision) {
      id
    }
  }
`);function Z({id:t,onClose:n}){let r=e({...S.query(E,{instance:t},{exact:!0}),staleTime:`static`,gcTime:0});return I.jsx(C,{opened:!0,onClose:n,title:`Edit data`,size:`xl`,closeOnClickOutside:!1,children:I.jsx(l,{query:r,children:({routeslipForm:e})=>e?I.jsx(Q,{id:t,blank:e,reread:r.refetch,onClose:n}):I.jsx(x,{what:`request`})})})}function Q({id:e,blank:t,reread:r,onClose:o}){let s=D({instance:e},t),l=a({mutationFn:async()=>{let n=await s.prepare();n&&(await S.request(X,{id:e,data:n,revision:t.revision}),y(`The data is saved.`),o(),S.refresh())},onError:e=>n(e)===`CONFLICT`?r():s.refuse(e)});return I.jsxs(v,{children:[I.jsx(u,{size:`sm`,c:`dimmed`,children:`Each change is kept in the history under your name.`}),I.jsx(T,{form:s}),n(l.error)===`CONFLICT`?I.jsx(w,{color:`orange`,children:`The data has changed meanwhile. The form now shows it, with what you typed. Check it, and save again.`}):l.error&&n(l.error)!==`BAD_USER_INPUT`&&I.jsx(w,{color:`red`,children:c(l.error)}),I.jsxs(i,{justify:`end`,children:[I.jsx(f,{variant:`default`,onClick:o,children:`Back`}),I.jsx(f,{loading:l.isPending,disabled:s.uploading,onClick:()=>l.mutate(),children:`Save`})]})]})}g(`
  fragment Repair on Instance {
    id
    _process
    _canManage
    _errors {
      message
      activity
    }
  }
`);function $({instance:e}){let{id:t,_errors:n}=e,r=k(e._process),[a,s]=F.useState(),c=G(U),l=()=>s(void 0);return n.length===0?null:I.jsxs(w,{color:`red`,radius:`lg`,icon:I.jsx(h,{"aria-hidden":!0}),title:`This request has stopped`,children:[I.jsxs(v,{gap:`xs`,children:[n.map(({message:e,activity:t},n)=>I.jsxs(u,{size:`sm`,className:`prose`,children:[t&&I.jsxs(`b`,{children:[r.activity(t),`: `]}),o(e)]},n)),e._canManage?I.jsxs(i,{gap:`xs`,children:[I.jsx(f,{size:`xs`,color:`red`,loading:c.isPending,onClick:()=>void c.mutateAsync({id:t}).then(({instanceRetry:e})=>{e._state===`ERROR`?b(`Mend the cause first, or go to another step.`,`It failed again`):y(`It is under way again.`)},b),children:`Retry`}),I.jsx(f,{size:`xs`,variant:`default`,onClick:()=>s(`edit`),children:`Edit data`}),I.jsx(f,{size:`xs`,variant:`default`,onClick:()=>s(`goTo`),children:`Go to step`})]}):I.jsx(u,{size:`sm`,children:`Nothing is lost. Ask an administrator, or someone who manages this process, to repair it.`})]}),a===`edit`&&I.jsx(Z,{id:t,onClose:l}),a===`goTo`&&I.jsx(Y,{id:t,onClose:l})]})}export{H as a,G as c,M as d,Y as i,R as l,Z as n,U as o,q as r,V as s,$ as t,L as u};