package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.engine.Refusals;
import io.jenkins.plugins.dbt.core.engine.RefusedException;
import io.jenkins.plugins.dbt.core.ledger.RunDigests;
import io.jenkins.plugins.dbt.core.lineage.Flow;
import io.jenkins.plugins.dbt.core.lineage.Selection;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Transformation;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.ScheduleSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds transformations, and shows, reschedules and removes one. */
final class TransformationsResource {
    static final List<Route> ROUTES = List.of(
            Route.post("transformations", TransformationsResource::add),
            Route.get("transformation", TransformationsResource::details),
            Route.post("jobs/schedule", TransformationsResource::reschedule),
            Route.post("jobs/remove", TransformationsResource::remove));

    private static final int MOST_MODELS = 200;
    private static final Duration AVERAGED = Duration.ofDays(30);

    /** @param id the job's key, which a rename keeps, and a new job of the same name does not get */
    record Details(
            @JsonUnwrapped DashboardResource.Row row,
            String id,
            @CheckForNull String project,
            @CheckForNull String command,
            @CheckForNull ScheduleSettings schedule,
            @CheckForNull Transformation.Stamp created,
            @CheckForNull Transformation.Stamp edited,
            @CheckForNull RunDigests.Average averageRunTime) {}

    private TransformationsResource() {}

    static Details details(Call call) {
        return details(call, call.job(call.query("job").requiredText("job")));
    }

    private static Details details(Call call, JobEntry job) {
        Transformation facts = call.ledger().transformations().of(job.id());
        return new Details(
                DashboardResource.row(
                        call,
                        job,
                        facts,
                        call.projectOf(job),
                        call.ledger().slots().deferredCounts().getOrDefault(job.id(), 0L)),
                job.key(),
                call.projectOf(job).map(ProjectEntry::name).orElse(null),
                job.command(),
                Optional.ofNullable(job.schedule()).map(ScheduleSettings::of).orElse(null),
                facts.created(),
                facts.edited(),
                call.ledger()
                        .digests()
                        .averageRunTime(job.id(), call.now().minus(AVERAGED))
                        .orElse(null));
    }

    static Object add(Call call) throws IOException {
        Fields body = ScheduleFields.body(call, "project", "models");
        ProjectEntry project = call.project(body.requiredText("project"));
        call.require(Viewer.Right.CREATE, project);
        List<String> models = body.texts("models", MOST_MODELS);
        // Each of the new jobs gets the same schedule, and any of them could close a cycle.
        List<Schedule> schedules = models.stream()
                .map(id -> ScheduleFields.read(call, body, project.name() + "/" + NodeIds.name(id)))
                .toList();
        Flow flow = Subject.ofProject(call, project)
                .flow()
                .filter(any -> !call.ledger().projects().isGraphOutdated(project.id()))
                .orElseThrow(() -> new RefusedException(Texts.text("api.transformation.modelsUnknown")));
        Map<String, String> selections = new LinkedHashMap<>();
        models.forEach(id -> selections.put(id, selection(flow, id)));
        List<String> names = call.site().editor().addTransformations(project, selections, schedules.get(0));
        return DashboardResource.rows(
                call,
                call.jobsOf(project).stream()
                        .filter(job -> names.contains(job.name()))
                        .toList());
    }

    private static String selection(Flow flow, String id) {
        if (!flow.has(id) || !flow.node(id).type().equals("model")) {
            throw new BadInputException(Texts.text("api.transformation.noSuchModel", id));
        }
        if (flow.node(id).isEphemeral()) {
            throw new BadInputException(
                    Texts.text("api.transformation.ephemeral", flow.node(id).name()));
        }
        return Selection.of(flow, id).get(Selection.Reach.PARENTS);
    }

    static Details reschedule(Call call) throws IOException {
        Fields body = ScheduleFields.body(call, "job");
        JobEntry job = dbtJob(call, body, Viewer.Right.CONFIGURE);
        call.site().editor().setSchedule(job, ScheduleFields.read(call, body, job.name()));
        return details(call, call.ledger().jobs().get(job.id()));
    }

    static Object remove(Call call) throws IOException {
        JobEntry job = dbtJob(call, call.body("job"), Viewer.Right.DELETE);
        call.site().editor().remove(job);
        return Map.of("removed", job.name());
    }

    private static JobEntry dbtJob(Call call, Fields body, Viewer.Right right) {
        JobEntry job = call.job(body.requiredText("job"));
        call.require(right, job);
        whyNot(call, job, right).ifPresent(why -> {
            throw new RefusedException(why);
        });
        return job;
    }

    /** Why nobody may change the job, for {@code CONFIGURE}, or remove it, for {@code DELETE}. */
    static Optional<String> whyNot(Call call, JobEntry job, Viewer.Right right) {
        return Refusals.ofEdit(job).or(() -> {
            Transformation facts = call.ledger().transformations().of(job.id());
            return right == Viewer.Right.DELETE ? facts.whyNoRemoval(job) : facts.whyNoEdit();
        });
    }
}
