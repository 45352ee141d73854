package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.model.Job;
import hudson.model.TopLevelItem;
import hudson.security.ACL;
import hudson.security.ACLContext;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.work.TablePoller;
import io.jenkins.plugins.dbt.core.work.TablePoller.Result;
import io.jenkins.plugins.dbt.core.work.TableReader;
import io.jenkins.plugins.dbt.errand.Errand;
import io.jenkins.plugins.dbt.errand.Errands;
import io.jenkins.plugins.dbt.errand.Visit;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.Jobs;
import io.jenkins.plugins.dbt.service.ProjectFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import jenkins.util.Timer;

/**
 * One poll of a job's trigger tables. A dbt job's goes through its own connection and target, and any other job's
 * through the connection of the dbt project around it.
 */
public final class NewDataPoll implements Errand {
    /** The two together stay under the time after which the engine gives a poll up. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(4);

    private static final Duration LIMIT = Duration.ofMinutes(5);

    private final Job<?, ?> job;
    private final long jobId;
    private final Connection connection;
    private final Work work;
    private final NewData schedule;
    private final CompletableFuture<Result> answer = new CompletableFuture<>();

    private NewDataPoll(Job<?, ?> job, long jobId, Connection connection, NewData schedule) {
        this.job = job;
        this.jobId = jobId;
        this.connection = connection;
        this.schedule = schedule;
        work = job instanceof DbtJob dbtJob ? dbtJob.getWork() : new Work("dbt compile");
    }

    @Override
    public Key key() {
        return new Key((TopLevelItem) job, "poll");
    }

    @Override
    public String title() {
        return Messages.NewDataPoll_Title();
    }

    @Override
    public Job<?, ?> job() {
        return job;
    }

    @CheckForNull
    @Override
    public String label() {
        return connection.getLabel();
    }

    @Override
    public Duration limit() {
        return LIMIT;
    }

    @Override
    public void failed(String cause) {
        answer.complete(Result.failed(cause));
    }

    @Override
    public void run(Visit visit) throws IOException, InterruptedException {
        BuildContext unbound = visit.context();
        connection
                .validatedFor(work)
                .fill(unbound.build(), unbound.workspace(), null, unbound.env(), unbound.listener());
        connection.withDbt(unbound, visit, (context, workspace) -> {
            DbtCommand command = work.plan().context().withoutVarsBeyond(null).expand(context.env()::expand);
            answer.complete(new TableReader(DbtService.engine().databaseFiles(), jobId, context.host(), workspace)
                    .read(command, schedule)
                    .orElse(Result.BUSY));
        });
    }

    private CompletableFuture<Result> start() {
        Future<?> alarm = Timer.get().schedule(this::stopWaiting, LONGEST_WAIT.toMinutes(), TimeUnit.MINUTES);
        answer.whenComplete((result, failure) -> alarm.cancel(false));
        Errands.offer(this);
        return answer;
    }

    private void stopWaiting() {
        ACLContext system = ACL.as2(ACL.SYSTEM2);
        try (system) {
            Errands.whyWaiting(key()).ifPresent(why -> {
                failed(Messages.NewDataPoll_NoAgent(LONGEST_WAIT.toMinutes(), why));
                Errands.stop(key());
            });
        }
    }

    /** Queues the polls that the engine asks for. */
    @Extension
    public static final class Poller implements TablePoller {
        @Override
        public CompletableFuture<Result> poll(JobEntry entry, NewData schedule) {
            if (DbtService.engine().databaseFiles().areInTheWayOf(entry.id())) {
                return CompletableFuture.completedFuture(Result.BUSY);
            }
            return Jobs.find(entry)
                    .filter(TopLevelItem.class::isInstance)
                    .flatMap(job -> connectionOf(job).map(it -> new NewDataPoll(job, entry.id(), it, schedule)))
                    .map(NewDataPoll::start)
                    .orElseGet(() -> CompletableFuture.completedFuture(
                            Result.failed(Messages.NewDataPoll_NoConnection(entry.name()))));
        }

        private static Optional<Connection> connectionOf(Job<?, ?> job) {
            return job instanceof DbtJob dbtJob
                    ? Optional.of(dbtJob.connectionInUse())
                    : ProjectFolder.around(job, ConnectionSource.class).map(ConnectionSource::getConnection);
        }
    }
}
