package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;

/** One request, and the only way from it to jobs and runs: what the viewer may not read does not exist. */
final class Call {
    private final Engine engine;
    private final Site site;
    private final Viewer viewer;
    private final ApiRequest request;
    private final MatchResult path;
    private final Instant now;
    private final Map<Long, JobEntry> jobs = new HashMap<>();
    private final Map<Map.Entry<Long, Viewer.Right>, Boolean> rights = new HashMap<>();

    Call(Engine engine, Site site, Viewer viewer, ApiRequest request, MatchResult path) {
        this.engine = engine;
        this.site = site;
        this.viewer = viewer;
        this.request = request;
        this.path = path;
        now = engine.clock().instant();
    }

    Engine engine() {
        return engine;
    }

    Ledger ledger() {
        return engine.ledger();
    }

    Site site() {
        return site;
    }

    ApiRequest request() {
        return request;
    }

    Instant now() {
        return now;
    }

    String person() {
        return viewer.name();
    }

    Fields query(String... known) {
        return Fields.ofQuery(request.query(), known);
    }

    Fields body(String... known) throws IOException {
        return Fields.ofBody(request.body(), known);
    }

    /** A group of the route's pattern, counted from 1. */
    String pathPart(int group) {
        return path.group(group);
    }

    /** The run that the path names. */
    Run run() {
        return run(Long.parseLong(pathPart(1)));
    }

    Run run(long id) {
        return ledger().find()
                .run(id)
                .filter(run -> may(Viewer.Right.READ, job(run.jobId())))
                .orElseThrow(() -> new ApiException(404, Texts.text("api.notFound.run", id)));
    }

    /** The job of a run or backfill that the viewer has been found to see. */
    JobEntry job(long id) {
        return jobs.computeIfAbsent(id, ledger().jobs()::get);
    }

    JobEntry job(String name) {
        return ledger().jobs()
                .named(name)
                .filter(job -> may(Viewer.Right.READ, job))
                .orElseThrow(() -> new ApiException(404, Texts.text("api.notFound.job", name)));
    }

    ProjectEntry project(String name) {
        return ledger().projects()
                .named(name)
                .filter(this::mayRead)
                .orElseThrow(() -> new ApiException(404, Texts.text("api.notFound.project", name)));
    }

    /** Whoever may read a job may read the folders around it. */
    Optional<ProjectEntry> projectOf(JobEntry job) {
        return ledger().projects().ofJob(job.id());
    }

    /** Sorted by name. */
    List<JobEntry> jobsOf(ProjectEntry project) {
        return ledger().jobs().inProject(project.id()).stream()
                .filter(job -> may(Viewer.Right.READ, job))
                .toList();
    }

    boolean mayRead(ProjectEntry project) {
        return viewer.mayInProject(Viewer.Right.READ, project);
    }

    Optional<String> lacks(Viewer.Right right, ProjectEntry project) {
        return viewer.mayInProject(right, project) ? Optional.empty() : missing(right, project.name());
    }

    void require(Viewer.Right right, ProjectEntry project) {
        forbid(lacks(right, project));
    }

    /** Deleted ones too, sorted by name. */
    List<JobEntry> allJobs() {
        List<JobEntry> all = ledger().jobs().all();
        all.forEach(job -> jobs.put(job.id(), job));
        return all;
    }

    boolean may(Viewer.Right right, JobEntry job) {
        return rights.computeIfAbsent(Map.entry(job.id(), right), key -> viewer.may(right, job));
    }

    /** Says which permission is missing, if it is. */
    Optional<String> lacks(Viewer.Right right, JobEntry job) {
        return may(right, job) ? Optional.empty() : missing(right, job.name());
    }

    void require(Viewer.Right right, JobEntry job) {
        forbid(lacks(right, job));
    }

    private static Optional<String> missing(Viewer.Right right, String item) {
        return Optional.of(
                right == Viewer.Right.ADMINISTER
                        ? Texts.text("api.permission.missingOverall", right.title())
                        : Texts.text("api.permission.missing", right.title(), item));
    }

    private static void forbid(Optional<String> refusal) {
        refusal.ifPresent(message -> {
            throw new ApiException(403, message);
        });
    }
}
