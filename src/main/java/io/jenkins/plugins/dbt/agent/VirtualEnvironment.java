package io.jenkins.plugins.dbt.agent;

import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Launcher;
import hudson.Util;
import hudson.model.Computer;
import hudson.model.Node;
import hudson.model.TaskListener;
import hudson.util.ArgumentListBuilder;
import java.io.IOException;
import java.util.List;

/**
 * A Python virtual environment on a node. It cannot be moved once made, so each attempt has a folder of its own and is
 * marked when it is whole. A marked one is never touched again, as a dbt may be running in it.
 */
record VirtualEnvironment(String python, List<String> requirements) {
    private static final String MARK = "installed.txt";

    FilePath findOrMake(FilePath location, Node node, TaskListener log) throws IOException, InterruptedException {
        FilePath attempts =
                location.child(Util.getDigestOf(python + requirements).substring(0, 12));
        for (FilePath home : attempts.listDirectories()) {
            // Its Python is a link, which an upgrade of the system can break.
            if (home.child(MARK).exists()
                    && home.child(DbtInstallation.program(home.getRemote(), "python"))
                            .exists()) {
                return home;
            }
        }
        attempts.mkdirs();
        FilePath home = attempts.createTempDir("venv", null);
        try {
            make(home, node, log);
            return home;
        } catch (IOException | InterruptedException e) {
            home.deleteRecursive();
            throw e;
        }
    }

    private void make(FilePath home, Node node, TaskListener log) throws IOException, InterruptedException {
        String packages = String.join(" ", requirements);
        log.getLogger().println(Messages.VirtualEnvironment_Installing(packages, node.getDisplayName()));
        Computer computer = node.toComputer();
        // The node's variables and not the build's: every job shares the result.
        EnvVars env = computer == null ? new EnvVars() : computer.buildEnvironment(log);
        Launcher.ProcStarter starter =
                node.createLauncher(log).launch().envs(env).pwd(home).stdout(log);
        int exitCode;
        try {
            exitCode = starter.cmds(python, "-m", "venv", home.getRemote()).join();
        } catch (IOException e) {
            log.getLogger().println(e.getMessage());
            exitCode = -1;
        }
        if (exitCode != 0) {
            throw new AbortException(Messages.VirtualEnvironment_NoPython(python, node.getDisplayName()));
        }
        ArgumentListBuilder pip = new ArgumentListBuilder(DbtInstallation.program(home.getRemote(), "python"))
                .add("-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check")
                .add(requirements);
        if (starter.cmds(pip).join() != 0) {
            throw new AbortException(Messages.VirtualEnvironment_PipFailed(packages, node.getDisplayName()));
        }
        home.child(MARK).write(packages, "UTF-8");
    }
}
