import { mount } from "../common/mount";
import "./run.css";
import { RunPage } from "./RunPage";

mount("dbt-run", ({ run }) => <RunPage id={Number(run)} />);
