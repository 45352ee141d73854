package io.jenkins.plugins.dbt.testing;

import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** This machine as a host. Tasks and their results are serialized, as they are on the way to an agent and back. */
public class LocalHost implements Host {

    @Override
    public <T extends Serializable> T call(HostTask<T> task) throws IOException, InterruptedException {
        return serialized(serialized(task).run());
    }

    @Override
    public Started launch(List<String> argv, Map<String, String> env, String directory) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(argv)
                .directory(new File(directory))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(env);
        Process process = builder.start();
        process.getOutputStream().close();
        return process::waitFor;
    }

    @Override
    public void copy(String remoteFile, OutputStream out) throws IOException {
        Files.copy(Path.of(remoteFile), out);
    }

    @SuppressWarnings("unchecked")
    private static <T> T serialized(T value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return (T) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
