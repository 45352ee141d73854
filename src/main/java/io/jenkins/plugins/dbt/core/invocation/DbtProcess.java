package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Limits;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.process.Console;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import io.jenkins.plugins.dbt.core.process.Event;
import io.jenkins.plugins.dbt.core.process.Patience;
import io.jenkins.plugins.dbt.core.process.Poll;
import io.jenkins.plugins.dbt.core.process.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;

/** Launches dbt processes under supervise.sh, one after another, and follows each to its end. */
final class DbtProcess {
    private static final Duration EARLY_POLL = Duration.ofMillis(250);
    private static final int EARLY_POLLS = 8;

    /** Each costs a call and a transaction. The end of the process and a stop do not wait for it. */
    private static final Duration POLL = Duration.ofSeconds(1);

    private final HostLink link;
    private final Workspace workspace;
    private final Site site;
    private final Patience patience;

    /**
     * A process that has ended.
     *
     * @param abandoned whether it was stopped because the agent had lost the controller
     */
    record Exit(int code, boolean outOfMemory, boolean abandoned, Progress progress) {}

    private record Stage(ControlFolder control, String directory, List<String> argv, Patience patience)
            implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException {
            control.stage(directory, argv, patience);
            return true;
        }
    }

    private record StandBy(ControlFolder control) implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException {
            control.standBy();
            return true;
        }
    }

    DbtProcess(HostLink link, Workspace workspace, Site site, Patience patience) {
        this.link = link;
        this.workspace = workspace;
        this.site = site;
        this.patience = patience;
    }

    /** Runs a command to its end. The observer hears of all but artifacts. */
    Exit run(DbtCommand command, Observer observer) throws IOException {
        boolean makesConsole = site.makesConsole(command);
        stage(makesConsole ? command.with(Console.OFF) : command);
        observer.started();
        Exit exit = follow(makesConsole, observer);
        // Asking for the version first would cost dbt 1.x seconds, and the refusal costs 2.0 next to nothing.
        if (makesConsole && exit.progress().isRefused() && !link.isStopped()) {
            stage(command.with(Console.OFF_IN_2));
            exit = follow(true, observer);
        }
        observer.finished();
        return exit;
    }

    private void stage(DbtCommand command) throws IOException {
        List<String> argv = new ArrayList<>(List.of(workspace.executable()));
        argv.addAll(command.argv());
        link.call(new Stage(site.control(), workspace.projectDir(), argv, patience));
    }

    private Exit follow(boolean makesConsole, Observer observer) throws IOException {
        ControlFolder control = site.control();
        Future<Integer> exit =
                link.launch(List.of("sh", ControlFolder.SCRIPT), workspace.env(), control.path(), new StandBy(control));
        long launchedAt = System.nanoTime();

        Progress progress = new Progress();
        Poll.Cursor cursor = Poll.Cursor.START;
        Set<String> nodes = new HashSet<>();
        link.pause(exit, EARLY_POLL);
        for (int polls = 1; ; polls++) {
            boolean finished = exit.isDone();
            Poll.News news =
                    link.call(new Poll(control, workspace.secrets(), makesConsole, cursor, link.stop(), finished));
            cursor = news.cursor();
            count(news, nodes);
            report(news, Duration.ofNanos(System.nanoTime() - launchedAt), progress, observer);
            if (finished && !news.more()) {
                return new Exit(link.result(exit), news.outOfMemory(), news.abandoned(), progress);
            } else if (!news.more()) {
                link.pause(exit, polls < EARLY_POLLS ? EARLY_POLL : POLL);
            }
        }
    }

    private static void count(Poll.News news, Set<String> nodes) {
        for (Event event : news.events()) {
            if (event instanceof Event.NodeChanged change
                    && nodes.add(change.node().id())
                    && nodes.size() > Limits.MOST_NODES) {
                String most = String.format(Locale.ROOT, "%,d", Limits.MOST_NODES);
                throw new BadInputException(Texts.text("invocation.selection.tooLarge", most));
            }
        }
    }

    private static void report(Poll.News news, Duration sinceLaunch, Progress progress, Observer observer) {
        Long peakBefore = progress.peakBytes();
        List<NodeResult> changed = progress.add(news, sinceLaunch);
        if (!news.console().isEmpty() && !progress.isRefused()) {
            observer.console(news.console());
        }
        if (!news.events().isEmpty() || !Objects.equals(peakBefore, progress.peakBytes())) {
            observer.progress(changed, progress.totalNodes(), progress.peakBytes());
        }
    }
}
