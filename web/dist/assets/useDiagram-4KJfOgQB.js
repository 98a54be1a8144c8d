import{$t as e,lt as t,zt as n}from"./index-BTJab30f.js";var r=t(`
  query ProcessDiagram($process: String!) {
    processes(name: $process) {
      diagram {
        ...Diagram
      }
    }
  }
`),i=t=>e({...n.query(r,{process:t}),select:({processes:e})=>e[0]?.diagram??null});export{i as t};