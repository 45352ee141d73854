package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Runs {@code dbt deps} for an invocation, when it is needed and when no other lane is in the way. */
final class PackageInstaller {
    private static final int ATTEMPTS = 3;
    private static final Duration WAIT = Duration.ofMillis(250);

    private final HostLink link;
    private final DbtProcess process;
    private final Site site;
    private final Workspace workspace;
    private final Observer observer;
    private final Duration lease;

    private record Claim(Packages packages, boolean reinstall, Map<String, String> env, Duration lease)
            implements HostTask<Packages.Turn> {
        @Override
        public Packages.Turn run() throws IOException {
            return packages.claim(reinstall, env, lease);
        }
    }

    private record Settle(Packages packages, boolean installed, Map<String, String> env) implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException {
            packages.settle(installed, env);
            return true;
        }
    }

    PackageInstaller(
            HostLink link, DbtProcess process, Site site, Workspace workspace, Observer observer, Duration lease) {
        this.link = link;
        this.process = process;
        this.site = site;
        this.workspace = workspace;
        this.observer = observer;
        this.lease = lease;
    }

    /** Brings the packages up to date for a command, or says why that failed. */
    Optional<String> ensure(DbtCommand command) throws IOException {
        if (awaitTurn(false) != Packages.Turn.INSTALL) {
            return Optional.empty();
        }
        observer.console(Texts.text("invocation.packages.installing") + "\n");
        DbtCommand deps = site.place(command.as(Subcommand.DEPS, Flags.CONTEXT));
        Observer console = new Observer() {
            @Override
            public void console(String text) {
                observer.console(text);
            }
        };
        DbtProcess.Exit exit = process.run(deps, console);
        for (int attempt = 2; attempt <= ATTEMPTS && isWorthRepeating(exit); attempt++) {
            observer.console(Texts.text("invocation.packages.again", attempt, ATTEMPTS) + "\n");
            exit = process.run(deps, console);
        }
        settle(exit);
        return Verdict.ofProcess(exit, List.of(), workspace.executable())
                .map(cause -> Texts.text("invocation.packages.failed", cause));
    }

    /** Runs a {@code deps} command that a person wrote. Empty if a stop came first. */
    Optional<DbtProcess.Exit> reinstall(DbtCommand deps) throws IOException {
        if (awaitTurn(true) != Packages.Turn.INSTALL) {
            return Optional.empty();
        }
        DbtProcess.Exit exit = process.run(site.place(deps), observer);
        settle(exit);
        return Optional.of(exit);
    }

    private Packages.Turn awaitTurn(boolean reinstall) throws IOException {
        for (int round = 0; !link.isStopped(); round++) {
            Packages.Turn turn = link.call(new Claim(site.packages(), reinstall, workspace.env(), lease));
            if (turn != Packages.Turn.WAIT) {
                return turn;
            } else if (round == 0) {
                observer.console(Texts.text("invocation.packages.waiting") + "\n");
            }
            link.pause(new CompletableFuture<>(), WAIT);
        }
        return Packages.Turn.WAIT;
    }

    /** Only dbt's own failures are: one that cannot be started, or was killed, will fare no better. */
    private boolean isWorthRepeating(DbtProcess.Exit exit) {
        return (exit.code() == 1 || exit.code() == 2) && !link.isStopped();
    }

    private void settle(DbtProcess.Exit exit) throws IOException {
        link.call(new Settle(site.packages(), exit.code() == 0 && !link.isStopped(), workspace.env()));
    }
}
