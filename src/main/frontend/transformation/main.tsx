import { mount } from "../common/mount";
import { TransformationPage } from "./TransformationPage";
import "../dashboard/dashboard.css";
import "./transformation.css";

mount("dbt-transformation", ({ job = "" }) => <TransformationPage name={job} />);
