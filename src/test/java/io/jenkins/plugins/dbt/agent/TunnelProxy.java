package io.jenkins.plugins.dbt.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** A proxy on loopback that lets one user through to one port of it, as proxies do for HTTPS. */
final class TunnelProxy implements AutoCloseable {
    private static final String DEMAND = "407 Proxy Authentication Required\r\n"
            + "Proxy-Authenticate: Basic realm=\"proxy\"\r\nContent-Length: 0\r\nConnection: close";

    private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger tunnels = new AtomicInteger();

    TunnelProxy(int target, String user, String password) throws IOException {
        String login = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(US_ASCII));
        start(() -> {
            while (!server.isClosed()) {
                Socket client = server.accept();
                start(() -> serve(client, target, login));
            }
            return null;
        });
    }

    /** Each task ends with the closing of its socket, mostly by an exception. */
    private void start(Callable<?> task) {
        threads.execute(new FutureTask<>(task));
    }

    private long serve(Socket client, int target, String login) throws IOException {
        try (client;
                BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))) {
            List<String> request = in.lines().takeWhile(line -> !line.isEmpty()).toList();
            boolean known = request.contains("Proxy-Authorization: Basic " + login);
            client.getOutputStream().write(("HTTP/1.1 " + (known ? "200 OK" : DEMAND) + "\r\n\r\n").getBytes(US_ASCII));
            if (!known) {
                return 0;
            }
            tunnels.incrementAndGet();
            try (Socket far = new Socket(server.getInetAddress(), target)) {
                start(() -> far.getInputStream().transferTo(client.getOutputStream()));
                return client.getInputStream().transferTo(far.getOutputStream());
            }
        }
    }

    int port() {
        return server.getLocalPort();
    }

    int tunnels() {
        return tunnels.get();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }
}
