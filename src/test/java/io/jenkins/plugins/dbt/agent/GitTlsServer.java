package io.jenkins.plugins.dbt.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.dbt.testing.GitRepo;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import jenkins.agents.ControllerToAgentCallable;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.transport.PacketLineOut;
import org.eclipse.jgit.transport.RefAdvertiser;
import org.eclipse.jgit.transport.UploadPack;

/** Serves a repository on loopback to one user as hosting services do: by Git's smart protocol, over HTTPS. */
final class GitTlsServer implements AutoCloseable {
    private static final String PASSWORD = "changeit";

    private final HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final Path keys;

    GitTlsServer(GitRepo repo, String user, String password)
            throws IOException, InterruptedException, GeneralSecurityException {
        keys = repo.folder().resolveSibling("keys.p12");
        server.setHttpsConfigurator(new HttpsConfigurator(selfSigned(keys)));
        server.createContext("/", exchange -> serve(exchange, repo)).setAuthenticator(new BasicAuthenticator("git") {
            @Override
            public Result authenticate(HttpExchange exchange) {
                Result result = super.authenticate(exchange);
                exchange.getResponseHeaders().add("WWW-Authenticate", "Federated");
                return result;
            }

            @Override
            public boolean checkCredentials(String givenUser, String givenPassword) {
                return user.equals(givenUser) && password.equals(givenPassword);
            }
        });
        server.start();
    }

    private static SSLContext selfSigned(Path keys) throws IOException, InterruptedException, GeneralSecurityException {
        List<String> keytool = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
        keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=git", "-ext", "san=ip:127.0.0.1"));
        keytool.addAll(List.of("-keystore", keys.toString(), "-storepass", PASSWORD));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        return context;
    }

    private static void serve(HttpExchange exchange, GitRepo repo) throws IOException {
        try (exchange;
                Git git = Git.open(repo.folder().toFile());
                UploadPack pack = new UploadPack(git.getRepository())) {
            boolean listing = "GET".equals(exchange.getRequestMethod());
            String type = "application/x-git-upload-pack-" + (listing ? "advertisement" : "result");
            exchange.getResponseHeaders().add("Content-Type", type);
            exchange.sendResponseHeaders(200, 0);
            pack.setBiDirectionalPipe(false);
            if (listing) {
                PacketLineOut out = new PacketLineOut(exchange.getResponseBody());
                pack.sendAdvertisedRefs(new RefAdvertiser.PacketLineOutRefAdvertiser(out), "git-upload-pack");
            } else {
                boolean zipped = exchange.getRequestHeaders().containsKey("Content-Encoding");
                // JGit skips to the end of a request, and the server's own stream blocks on that.
                InputStream request =
                        new ByteArrayInputStream(exchange.getRequestBody().readAllBytes());
                pack.upload(zipped ? new GZIPInputStream(request) : request, exchange.getResponseBody(), null);
            }
        }
    }

    /** Has an agent's JVM trust this server, and no other. */
    void beTrustedBy(VirtualChannel agent) throws IOException, InterruptedException {
        agent.call(new Trust(keys.toString()));
    }

    private record Trust(String keys) implements ControllerToAgentCallable<Void, IOException> {
        @Override
        public Void call() {
            System.setProperty("javax.net.ssl.trustStore", keys);
            System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
            return null;
        }
    }

    int port() {
        return server.getAddress().getPort();
    }

    String url() {
        return "https://127.0.0.1:" + port() + "/shop.git";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
