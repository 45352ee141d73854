package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.Backfiller;
import io.jenkins.plugins.dbt.core.engine.Refusals;
import io.jenkins.plugins.dbt.core.engine.Waiting;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists and pauses jobs, and works out the slots of a schedule. */
final class JobsResource {
    static final List<Route> ROUTES = List.of(
            Route.get("jobs", JobsResource::list),
            Route.post("jobs/pause", JobsResource::pause),
            Route.post("jobs/resume", JobsResource::resume),
            Route.post("jobs/poll", JobsResource::poll),
            Route.live("slots", JobsResource::slots));

    record JobJson(
            String name,
            @CheckForNull String url,
            boolean paused,
            @CheckForNull String pausedBy,
            boolean disabled,
            List<String> cron,
            @CheckForNull String frequency,
            @CheckForNull String timeZone,
            @CheckForNull Instant nextSlot,
            @CheckForNull Waiting waiting,
            long deferred,
            Map<String, String> refusals) {}

    /** @param localTimes the slots on the clock of the schedule's zone */
    record Slots(List<Instant> slots, List<LocalDateTime> localTimes, String frequency, boolean eitherDay) {}

    private JobsResource() {}

    static Object list(Call call) {
        List<JobEntry> jobs = call.query("job")
                .text("job")
                .map(name -> List.of(call.job(name)))
                .orElseGet(() -> readable(call));
        return json(call, jobs);
    }

    static List<JobEntry> readable(Call call) {
        return call.allJobs().stream()
                .filter(job -> !job.deleted() && call.may(Viewer.Right.READ, job))
                .toList();
    }

    static Object pause(Call call) throws IOException {
        return json(call, List.of(call.engine().jobs().pause(configurable(call).id(), call.person())));
    }

    static Object resume(Call call) throws IOException {
        return json(call, List.of(call.engine().jobs().resume(configurable(call).id())));
    }

    static Object poll(Call call) throws IOException {
        JobEntry job = call.job(call.body("job").requiredText("job"));
        call.require(Viewer.Right.BUILD, job);
        call.engine().polls().pollNow(job.id());
        return json(call, List.of(job));
    }

    private static JobEntry configurable(Call call) throws IOException {
        JobEntry job = call.job(call.body("job").requiredText("job"));
        call.require(Viewer.Right.CONFIGURE, job);
        return job;
    }

    /** With a job, {@code H} stands for what it does in that job. */
    static Slots slots(Call call) {
        Fields query = call.query("cron", "timeZone", "after", "count", "job");
        String seed = query.text("job").map(name -> call.job(name).key()).orElse("");
        Timetable timetable = Timetable.parse(
                query.requiredText("cron"), query.text("timeZone").orElse(null), seed);
        List<Instant> slots = timetable
                .after(query.instant("after").orElse(call.now()))
                .limit(query.number("count", 1, Backfiller.MOST_SLOTS).orElse(5L))
                .toList();
        return new Slots(
                slots,
                slots.stream()
                        .map(slot -> LocalDateTime.ofInstant(slot, timetable.zone()))
                        .toList(),
                timetable.inWords(),
                timetable.eitherDay());
    }

    private static Map<String, List<JobJson>> json(Call call, List<JobEntry> jobs) {
        Map<Long, Long> deferred = call.ledger().slots().deferredCounts();
        return Map.of(
                "jobs",
                jobs.stream()
                        .map(job -> json(call, job, deferred.getOrDefault(job.id(), 0L)))
                        .toList());
    }

    static JobJson json(Call call, JobEntry job, long deferred) {
        Optional<Timetable> timetable = job.timetable();
        Optional<String> noBuild = call.lacks(Viewer.Right.BUILD, job);
        Map<String, String> refusals = new LinkedHashMap<>();
        job.whyUnavailable().or(() -> noBuild).ifPresent(why -> refusals.put("run", why));
        Refusals.ofOwnPlan(job)
                .or(() -> noBuild)
                .ifPresent(why -> refusals.putAll(Map.of("manual", why, "fullRefresh", why)));
        call.ledger()
                .plans()
                .find(job.planId())
                .map(Plan::sql)
                .ifPresent(script -> refusals.putIfAbsent("fullRefresh", Texts.text("api.run.noFullRefresh")));
        Refusals.ofBackfill(job).or(() -> noBuild).ifPresent(why -> refusals.put("backfill", why));
        if (job.scheduled(NewData.class).isPresent()) {
            Refusals.ofPoll(job).or(() -> noBuild).ifPresent(why -> refusals.put("poll", why));
        }
        call.lacks(Viewer.Right.CONFIGURE, job).ifPresent(why -> refusals.put("pause", why));
        TransformationsResource.whyNot(call, job, Viewer.Right.CONFIGURE)
                .ifPresent(why -> refusals.put("schedule", why));
        TransformationsResource.whyNot(call, job, Viewer.Right.DELETE).ifPresent(why -> refusals.put("remove", why));
        return new JobJson(
                job.name(),
                call.site().jobUrl(job).orElse(null),
                job.pausedBy() != null,
                job.pausedBy(),
                job.disabled(),
                timetable.map(Timetable::lines).orElse(List.of()),
                job.frequency().orElse(null),
                timetable.map(times -> times.zone().getId()).orElse(null),
                call.ledger().find().withStatus(job.id(), RunStatus.SCHEDULED).stream()
                        .findFirst()
                        .map(Run::slot)
                        .orElse(null),
                call.engine().releases().waiting(job).orElse(null),
                deferred,
                refusals);
    }
}
