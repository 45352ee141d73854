import { mount } from "../common/mount";
import { ProjectPage } from "./ProjectPage";
import "./project.css";

mount("dbt-project", ({ project = "", title = "" }) => <ProjectPage name={project} title={title} />);
