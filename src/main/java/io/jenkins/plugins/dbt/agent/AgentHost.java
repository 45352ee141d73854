package io.jenkins.plugins.dbt.agent;

import hudson.FilePath;
import hudson.Launcher;
import hudson.Proc;
import hudson.model.TaskListener;
import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jenkins.agents.ControllerToAgentFileCallable;

/** An agent as the core sees it. Tasks run in the agent's JVM, and processes wherever the launcher puts them. */
record AgentHost(FilePath workspace, Launcher launcher, TaskListener listener) implements Host {

    private record OnAgent<T extends Serializable>(HostTask<T> task) implements ControllerToAgentFileCallable<T> {
        @Override
        public T invoke(File folder, VirtualChannel channel) throws IOException, InterruptedException {
            return task.run();
        }
    }

    @Override
    public <T extends Serializable> T call(HostTask<T> task) throws IOException, InterruptedException {
        return workspace.act(new OnAgent<>(task));
    }

    @Override
    public Started launch(List<String> argv, Map<String, String> env, String directory) throws IOException {
        // A launcher expands $NAME in the values of variables, and reads $$ as one dollar sign.
        Map<String, String> literal = new TreeMap<>(env);
        literal.replaceAll((name, value) -> value.replace("$", "$$"));
        Proc process = launcher.launch()
                .cmds(argv)
                .envs(literal)
                .pwd(workspace.child(directory))
                .stdout(listener)
                .quiet(true)
                .start();
        return process::join;
    }

    @Override
    public void copy(String remoteFile, OutputStream out) throws IOException, InterruptedException {
        try (InputStream in = workspace.child(remoteFile).read()) {
            in.transferTo(out);
        }
    }
}
