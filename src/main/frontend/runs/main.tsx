import { mount } from "../common/mount";
import "./runs.css";
import { RunsPage } from "./RunsPage";

mount("dbt-runs", ({ job }) => <RunsPage ownJob={job || null} />);
