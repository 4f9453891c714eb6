package claim

import (
	"errors"
	"os"
)

func lock(*os.File) error { return errors.ErrUnsupported }
