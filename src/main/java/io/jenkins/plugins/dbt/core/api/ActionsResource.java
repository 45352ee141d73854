package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.engine.RefusedException;
import io.jenkins.plugins.dbt.core.engine.RunStarter;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts, stops and repeats runs. The permission is checked for each run before any is changed. */
final class ActionsResource {
    static final List<Route> ROUTES = List.of(
            Route.post("runs", ActionsResource::start),
            Route.post("runs/cancel", ActionsResource::cancel),
            Route.post("runs/skip", ActionsResource::skip),
            Route.post("runs/rerun", ActionsResource::rerun),
            Route.post("runs/retry", ActionsResource::retry));

    /** What a rerun or retry would repeat. The plan's fields are empty for a Pipeline or freestyle job. */
    record Repeat(
            long id,
            String job,
            Instant scheduledFor,
            List<String> commands,
            @JsonUnwrapped Options options,
            @CheckForNull String commit,
            @CheckForNull Long timeoutMinutes) {}

    /** @param downstream the jobs to which a rerun could carry on */
    record Repeats(List<Repeat> repeats, List<String> downstream) {}

    private ActionsResource() {}

    static Object start(Call call) throws IOException {
        Fields body = call.body("job", "fullRefresh", "command", "select");
        JobEntry job = call.job(body.requiredText("job"));
        call.require(Viewer.Right.BUILD, job);
        if (body.text("command").isEmpty() && body.text("select").isEmpty()) {
            return runs(
                    call, List.of(call.engine().starter().runNow(job.id(), body.flag("fullRefresh"), call.person())));
        }
        if (body.flag("fullRefresh")) {
            throw new BadInputException(Texts.text("api.manual.fullRefresh"));
        }
        String line = body.requiredText("command");
        String select = body.text("select").orElse(null);
        DbtCommand command = manualCommand(line, select);
        // A variable could be a secret, of which dbt would print the pieces that match no node.
        if (!command.isPlainSelection() || command.display().contains("$")) {
            call.require(Viewer.Right.CONFIGURE, job);
        }
        return runs(call, List.of(call.engine().starter().runManually(job.id(), line, select, call.person())));
    }

    private static DbtCommand manualCommand(String line, @CheckForNull String select) {
        List<DbtCommand> commands = DbtCommand.parseLines(line);
        if (commands.size() != 1) {
            throw new BadInputException(Texts.text("api.manual.oneCommand", commands.size()));
        }
        DbtCommand plain = commands.get(0);
        DbtCommand selecting = plain.withDefaults(new Options(select, null, null, null, null, null, false));
        if (select != null && selecting.equals(plain)) {
            throw new BadInputException(Texts.text("api.manual.selectIgnored", plain.display()));
        }
        return selecting;
    }

    static Object cancel(Call call) throws IOException {
        List<Long> ids = permitted(call, call.body("ids"), Viewer.Right.CANCEL);
        call.engine().stopper().cancel(ids, call.person());
        return runs(call, ids);
    }

    static Object skip(Call call) throws IOException {
        List<Long> ids = permitted(call, call.body("ids"), Viewer.Right.CANCEL);
        call.engine().stopper().skip(ids, call.person());
        return runs(call, ids);
    }

    static Object rerun(Call call) throws IOException {
        Fields body = call.body("ids", "code", "downstream", "dryRun");
        List<Long> ids = permitted(call, body, Viewer.Right.BUILD);
        Optional<RunStarter.Code> code = body.choice("code", RunStarter.Code.class);
        if (body.flag("dryRun")) {
            return repeats(call, ids, RunTrigger.RERUN);
        }
        if (code.equals(Optional.of(RunStarter.Code.SAME))) {
            ids.forEach(id -> requireKnownCommit(call.run(id)));
        }
        RunStarter.Code chosen = code.orElse(RunStarter.Code.SAME);
        return repeat(call, body, () -> call.engine().starter().rerun(ids, chosen, call.person()));
    }

    private static Object repeat(Call call, Fields body, Supplier<List<Long>> repeats) {
        if (!body.flag("downstream")) {
            return runs(call, repeats.get());
        }
        body.ids().stream()
                .map(id -> call.job(call.run(id).jobId()))
                .distinct()
                .forEach(job -> requireDownstream(call, job));
        return runs(call, call.engine().starter().withDownstream(repeats));
    }

    /** The names of the jobs that run after one, directly or not, as far as the viewer may read them. */
    static List<String> downstream(Call call, JobEntry job) {
        return call.engine().chains().allDownstreamOf(job).stream()
                .filter(other -> call.may(Viewer.Right.READ, other))
                .map(JobEntry::name)
                .toList();
    }

    static void requireDownstream(Call call, JobEntry job) {
        for (JobEntry other : call.engine().chains().allDownstreamOf(job)) {
            if (!call.may(Viewer.Right.READ, other)) {
                throw new ApiException(403, Texts.text("api.permission.missingDownstream", job.name()));
            }
            call.require(Viewer.Right.BUILD, other);
        }
    }

    private static void requireKnownCommit(Run run) {
        if (run.dbtMs() != null && run.commit() == null) {
            throw new RefusedException(Texts.text("api.run.unknownCommit", run.id()));
        }
    }

    static Object retry(Call call) throws IOException {
        Fields body = call.body("ids", "downstream", "dryRun");
        List<Long> ids = permitted(call, body, Viewer.Right.BUILD);
        return body.flag("dryRun")
                ? repeats(call, ids, RunTrigger.RETRY)
                : repeat(call, body, () -> call.engine().starter().retry(ids, call.person()));
    }

    private static List<Long> permitted(Call call, Fields body, Viewer.Right right) {
        List<Long> ids = body.ids();
        ids.forEach(id -> call.require(right, call.job(call.run(id).jobId())));
        return ids;
    }

    static Map<String, List<RunJson>> runs(Call call, List<Long> ids) {
        return Map.of("runs", RunJson.of(call, ids.stream().map(call::run).toList()));
    }

    private static Repeats repeats(Call call, List<Long> ids, RunTrigger how) {
        List<Run> runs = call.engine().starter().repeatable(ids, how);
        return new Repeats(
                runs.stream().map(run -> repeat(call, run)).toList(),
                runs.stream()
                        .map(Run::jobId)
                        .distinct()
                        .flatMap(id -> downstream(call, call.job(id)).stream())
                        .distinct()
                        .toList());
    }

    private static Repeat repeat(Call call, Run run) {
        JobEntry job = call.job(run.jobId());
        Window window = run.window().orElseThrow();
        Optional<Plan> plan = call.ledger().plans().find(run.planId());
        Options own = plan.map(Plan::options).orElse(Options.NONE);
        String vars = Stream.concat(
                        window.vars().entrySet().stream().map(var -> var.getKey() + ": " + var.getValue()),
                        Stream.ofNullable(own.vars()))
                .collect(Collectors.joining("\n"));
        return new Repeat(
                run.id(),
                job.name(),
                window.end(),
                plan.map(Plan::lines).orElse(Stream.ofNullable(run.command()).toList()),
                new Options(
                        own.select(),
                        own.exclude(),
                        own.selector(),
                        own.target(),
                        vars,
                        own.threads(),
                        own.fullRefresh()),
                run.commit(),
                RunResource.timeoutMinutes(job));
    }
}
