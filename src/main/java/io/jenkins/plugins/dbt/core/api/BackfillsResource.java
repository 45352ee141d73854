package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.Backfiller;
import io.jenkins.plugins.dbt.core.run.Backfill;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Previews, starts, lists and cancels backfills. */
final class BackfillsResource {
    static final List<Route> ROUTES = List.of(
            Route.get("backfills", BackfillsResource::list),
            Route.post("backfills", BackfillsResource::start),
            Route.post("backfills/cancel", BackfillsResource::cancel));

    private static final Duration LISTED_AFTER_END = Duration.ofMinutes(10);

    record Counts(int queued, int running, int success, int failed, int skipped) {}

    record BackfillJson(
            long id,
            String job,
            Instant from,
            Instant to,
            String by,
            Instant createdAt,
            int total,
            Counts counts,
            Map<String, String> refusals) {}

    /** @param downstream the jobs to which the backfill carries on, if that is asked for */
    record Answer(@JsonUnwrapped Backfiller.Choice choice, List<String> downstream) {}

    private BackfillsResource() {}

    static Answer start(Call call) throws IOException {
        Fields body = call.body("job", "from", "to", "reprocess", "downstream", "dryRun");
        JobEntry job = call.job(body.requiredText("job"));
        call.require(Viewer.Right.BUILD, job);
        Backfiller.Range range = new Backfiller.Range(
                job.id(),
                body.instant("from").orElseThrow(() -> Fields.missing("from")),
                body.instant("to").orElseThrow(() -> Fields.missing("to")),
                body.choice("reprocess", Backfiller.Reprocess.class).orElse(Backfiller.Reprocess.NONE));
        Backfiller backfiller = call.engine().backfiller();
        List<String> downstream = ActionsResource.downstream(call, job);
        if (body.flag("downstream")) {
            ActionsResource.requireDownstream(call, job);
        }
        if (body.flag("dryRun")) {
            return new Answer(backfiller.preview(range), downstream);
        }
        return new Answer(
                body.flag("downstream")
                        ? backfiller.startWithDownstream(range, call.person())
                        : backfiller.start(range, call.person()),
                downstream);
    }

    static Map<String, List<BackfillJson>> list(Call call) {
        Optional<Long> jobId =
                call.query("job").text("job").map(name -> call.job(name).id());
        return Map.of(
                "backfills",
                call.ledger().backfills().activeSince(call.now().minus(LISTED_AFTER_END)).stream()
                        .filter(backfill -> jobId.orElse(backfill.jobId()) == backfill.jobId())
                        .filter(backfill -> call.may(Viewer.Right.READ, call.job(backfill.jobId())))
                        .map(backfill -> json(call, backfill))
                        .toList());
    }

    static Object cancel(Call call) throws IOException {
        long id = call.body("id").number("id", 1, Long.MAX_VALUE).orElseThrow(() -> Fields.missing("id"));
        JobEntry job = call.ledger()
                .backfills()
                .find(id)
                .map(backfill -> call.job(backfill.jobId()))
                .filter(found -> call.may(Viewer.Right.READ, found))
                .orElseThrow(() -> new ApiException(404, Texts.text("api.notFound.backfill", id)));
        call.require(Viewer.Right.CANCEL, job);
        return ActionsResource.runs(call, call.engine().stopper().cancelBackfill(id, call.person()));
    }

    private static BackfillJson json(Call call, Backfill backfill) {
        JobEntry job = call.job(backfill.jobId());
        Optional<String> noCancel = backfill.count(status -> !status.isFinished()) == 0
                ? Optional.of(Texts.text("api.backfill.finished"))
                : call.lacks(Viewer.Right.CANCEL, job);
        return new BackfillJson(
                backfill.id(),
                job.name(),
                backfill.from(),
                backfill.to(),
                backfill.by(),
                backfill.createdAt(),
                backfill.count(status -> true),
                new Counts(
                        backfill.count(RunStatus.QUEUED::equals),
                        backfill.count(RunStatus.RUNNING::equals),
                        backfill.count(RunStatus.SUCCESS::equals),
                        backfill.count(RunStatus::isFailure),
                        backfill.count(RunStatus.SKIPPED::equals)),
                noCancel.map(why -> Map.of("cancel", why)).orElse(Map.of()));
    }
}
