package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.event.LastSync;
import io.jenkins.plugins.dbt.core.lineage.Flow;
import io.jenkins.plugins.dbt.core.lineage.Latest;
import io.jenkins.plugins.dbt.core.lineage.Scope;
import io.jenkins.plugins.dbt.core.overview.Lineages;
import io.jenkins.plugins.dbt.core.overview.Lineages.Origin;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.Transformation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The project, job or run whose lineage a call asks for.
 *
 * @param job null for a project
 * @param run null for a project or a job
 * @param jobs whose results count: the job itself, and those on the same connection that the viewer may read
 * @param origin null while there is no graph
 */
record Subject(
        Call call,
        @CheckForNull ProjectEntry project,
        @CheckForNull JobEntry job,
        @CheckForNull Run run,
        List<JobEntry> jobs,
        @CheckForNull Origin origin) {

    private static final List<String> FIELDS = List.of("project", "job", "run");

    /** Reads a query that names a subject, and may have these other fields. */
    static Fields query(Call call, String... others) {
        return call.query(Stream.concat(FIELDS.stream(), Stream.of(others)).toArray(String[]::new));
    }

    static Subject of(Call call, Fields query) {
        if (FIELDS.stream().filter(name -> query.text(name).isPresent()).count() != 1) {
            throw new BadInputException(Texts.text("api.query.oneSubject"));
        }
        return query.number("run", 1, Long.MAX_VALUE)
                .map(id -> ofRun(call, call.run(id)))
                .or(() -> query.text("job").map(name -> ofJob(call, call.job(name))))
                .orElseGet(() -> ofProject(call, call.project(query.requiredText("project"))));
    }

    static Subject ofProject(Call call, ProjectEntry project) {
        List<JobEntry> jobs = call.engine().lineages().connected(project, call.jobsOf(project));
        Origin origin = call.engine().lineages().ofProject(project, jobs).orElse(null);
        return new Subject(call, project, null, null, jobs, origin);
    }

    private static Subject ofJob(Call call, JobEntry job) {
        ProjectEntry project = call.projectOf(job).orElse(null);
        Stream<JobEntry> others =
                project == null || call.ledger().transformations().hasOwnConnection(job.id())
                        ? Stream.of()
                        : call.engine().lineages().connected(project, call.jobsOf(project)).stream();
        List<JobEntry> jobs = Stream.concat(Stream.of(job), others.filter(other -> other.id() != job.id()))
                .toList();
        return new Subject(
                call,
                project,
                job,
                null,
                jobs,
                call.engine().lineages().ofJob(job, project).orElse(null));
    }

    /** dbt's manifest is read when dbt ends. Until then, and if there is none, the job's graph stands in. */
    static Subject ofRun(Call call, Run run) {
        Subject job = ofJob(call, call.job(run.jobId()));
        Origin origin = graphOf(call, run)
                .map(hash -> new Origin(hash, run.id(), run.slot()))
                .orElse(job.origin);
        return new Subject(call, job.project, job.job, run, job.jobs, origin);
    }

    static Optional<String> graphOf(Call call, Run run) {
        return call.ledger().invocations().of(run.id()).lastGraph();
    }

    Optional<Flow> flow() {
        return Optional.ofNullable(origin)
                .flatMap(it -> lineages().flow(it.hash(), project == null ? Map.of() : project.connectors()));
    }

    List<LastSync> lastSyncs() {
        return project == null ? List.of() : call.ledger().events().lastSyncs(project.id());
    }

    Set<Long> jobIds() {
        return jobs.stream().map(JobEntry::id).collect(Collectors.toSet());
    }

    /** By the id of a node or test. */
    Map<String, Latest> results() {
        return run == null
                ? call.engine().nodeResults().latest(jobIds())
                : call.engine().nodeResults().ofRun(run.id());
    }

    /** The output models that were chosen for each of the jobs, by the job's id. */
    Map<Long, List<String>> outputs() {
        Map<Long, Transformation> all = call.ledger().transformations().all();
        return jobs.stream()
                .collect(Collectors.toMap(
                        JobEntry::id,
                        it -> all.getOrDefault(it.id(), Transformation.UNKNOWN).outputs()));
    }

    /** A run that is under way has its job's scope too, so that its graph does not grow node by node. */
    Scope scope(Flow flow, Map<String, Latest> results) {
        if (job == null) {
            return Scope.whole(
                    flow, outputs().values().stream().flatMap(List::stream).toList());
        }
        List<String> outputs = call.ledger().transformations().of(job.id()).outputs();
        if (run != null && run.status().isFinished() && !results.isEmpty()) {
            return Scope.of(flow, results.keySet(), outputs);
        }
        Optional<Origin> own =
                run == null ? Optional.ofNullable(origin) : lineages().ofJob(job, project);
        List<String> work =
                new ArrayList<>(own.map(it -> lineages().work(job, outputs, it)).orElse(outputs));
        if (run != null && !work.isEmpty()) {
            work.addAll(results.keySet());
        }
        return Scope.of(flow, work, outputs);
    }

    private Lineages lineages() {
        return call.engine().lineages();
    }
}
