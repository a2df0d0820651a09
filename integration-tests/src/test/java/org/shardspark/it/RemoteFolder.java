package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.RemoteIterators;

/** A test's own hand in a folder on HDFS or S3. It prints as its URI. */
record RemoteFolder(FileSystem files, Path path) {
  static RemoteFolder at(FileSystem files, String path) {
    return new RemoteFolder(files, files.makeQualified(new Path(path)));
  }

  Path file(String name) {
    return new Path(path, name);
  }

  void upload(java.nio.file.Path folder) throws IOException {
    files.copyFromLocalFile(new Path(folder.toUri()), path);
  }

  java.nio.file.Path download(java.nio.file.Path folder) throws IOException {
    for (FileStatus file : files.listStatus(path)) {
      // An object store may still list a folder that was emptied.
      if (file.isFile()) {
        try (InputStream in = files.open(file.getPath())) {
          Files.copy(in, folder.resolve(file.getPath().getName()));
        }
      }
    }
    return folder;
  }

  List<String> namesOfAllFiles() throws IOException {
    return files.exists(path)
        ? RemoteIterators.toList(files.listFiles(path, true)).stream()
            .map(file -> file.getPath().getName())
            .toList()
        : List.of();
  }

  void delete(String name) throws IOException {
    assertThat(files.delete(file(name), false)).isTrue();
  }

  void damage(String name) throws IOException {
    try (OutputStream out = files.create(file(name), true)) {
      out.write(new byte[100]);
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
