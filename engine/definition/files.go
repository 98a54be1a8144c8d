package definition

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes bounds one definition file.
const MaxFileBytes = 8 << 20

// Ignored reports whether a file or folder of this name is no part of a project.
func Ignored(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// IsDefinition reports whether a file's name marks it as a definition file or a code module.
func IsDefinition(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".js"}, strings.ToLower(path.Ext(name)))
}

// Collect reads from a project's folder the file at root or, if that is a
// folder, the definition files in and below it.
func Collect(project string, system fs.FS, root string) (files []File, err error) {
	err = fs.WalkDir(system, root, func(name string, entry fs.DirEntry, err error) error {
		named := name == root
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !named && Ignored(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !named && (Ignored(entry.Name()) || !IsDefinition(name)):
			return nil
		}
		if info, err := fs.Stat(system, name); err == nil && info.Size() > MaxFileBytes {
			return fmt.Errorf("%s is larger than %d MB", name, MaxFileBytes>>20)
		}
		content, err := fs.ReadFile(system, name)
		if err == nil {
			content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		}
		files = append(files, File{Name: name, Content: content, Origin: Origin{project, name}, Alone: named})
		return err
	})
	return files, err
}
